##@ Benchmarks

# Flags for the harness, such as BENCH='-scenarios burst -rounds 1'. BENCH=-h lists them.
BENCH ?=

.PHONY: bench
bench: bin/manager bin/kueue bin/bench assets ## Measure the operator beside Kueue and the API server's limit.
	bin/bench $(BENCH)

.PHONY: bin/bench
bin/bench:
	go build -ldflags '-s -w' -o $@ ./test/bench

bin/kueue: test/bench/kueue/go.mod
	go build -C test/bench/kueue -o '$(CURDIR)/$@' sigs.k8s.io/kueue/cmd/kueue
	@touch $@
