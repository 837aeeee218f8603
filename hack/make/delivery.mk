##@ Delivery

.PHONY: bench-delivery
bench-delivery: assets ## Measure delivery to a receiver on loopback, and what it costs admission.
	go test ./test/unattended -run '^$$' -bench . -benchtime 3x
