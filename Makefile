# `make help` lists the targets. Whatever a target needs is installed under bin/.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
# Targets share bin/, and each go command already uses every core.
.NOTPARALLEL:

export CGO_ENABLED := 0
# The folder with etcd, kube-apiserver and kubectl. The target `assets` fills it.
export KUBEBUILDER_ASSETS := $(or $(KUBEBUILDER_ASSETS),$(CURDIR)/bin/k8s)

VERSION ?= $(shell git describe --tags --match 'v*' --dirty 2>/dev/null || echo v0.0.0-dev)
LDFLAGS = -s -w -X github.com/reviewbudget/reviewbudget/internal/version.stamp=$(VERSION)
# The packages that `make lint` and `make test-go` cover.
PKGS ?= ./...
COMMANDS := $(patsubst cmd/%,bin/%,$(wildcard cmd/*))

##@ Everyday

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^##@/ { printf "\n%s\n", substr($$0, 5) } /^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: demo
demo: build bin/localcluster assets ## Walk through a real admission on a throwaway control plane.
	@hack/demo.sh

.PHONY: test
test: lint verify-generated test-go ## Lint, check the generated files, and run the unit and envtest suites.

.PHONY: build
build: $(COMMANDS) ## Build bin/manager and bin/kubectl-review.

.PHONY: local-up
local-up: build bin/localcluster assets ## Leave etcd, kube-apiserver and the operator running on loopback.
	@bin/localcluster up

.PHONY: local-down
local-down: bin/localcluster ## Stop what local-up started, and discard its data.
	@bin/localcluster down

##@ Parts of `make test`

.PHONY: lint
lint: bin/golangci-lint ## Run golangci-lint.
	bin/golangci-lint run $(PKGS)

# No cached results: go cannot see that a suite which runs bin/manager depends on its source.
.PHONY: test-go
test-go: build assets ## Run the unit and envtest suites.
	go test -count 1 -timeout 20m $(PKGS)

.PHONY: generate
generate: bin/controller-gen assets ## Write deep copies, CRDs, RBAC, webhook rules and the chart's copy of them.
	@hack/generate.sh

.PHONY: verify-generated
verify-generated: bin/controller-gen assets ## Fail if a generated file is out of date.
	hack/generate.sh --verify

.PHONY: assets
assets:
	@hack/install-tool.sh control-plane

# go decides what is out of date.
.PHONY: $(COMMANDS)
$(COMMANDS):
	go build -ldflags '$(LDFLAGS)' -o $@ ./cmd/$(@F)

.PHONY: bin/localcluster
bin/localcluster:
	go build -ldflags '-s -w' -o $@ ./hack/localcluster

bin/controller-gen: hack/tools/go.mod
	go build -C hack/tools -o '$(CURDIR)/$@' sigs.k8s.io/controller-tools/cmd/controller-gen
	@touch $@

# The script returns at once when the pinned version is in place.
TOOLS := $(addprefix bin/,golangci-lint helm actionlint kind promtool)
.PHONY: $(TOOLS)
$(TOOLS):
	@hack/install-tool.sh $(@F)

include $(sort $(wildcard hack/make/*.mk))
