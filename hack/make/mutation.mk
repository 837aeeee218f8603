##@ Testing the tests

test: test-mutations

.PHONY: test-mutations
test-mutations: ## Disable each admission check in turn, and fail unless a test notices.
	hack/mutate-checks.sh
