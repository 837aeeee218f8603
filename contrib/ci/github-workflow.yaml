# Copy this to .github/workflows/, and review.sh to .github/. The secret
# REVIEW_KUBECONFIG is a kubeconfig for the account in rbac.yaml, with its namespace.
name: review budget
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]
permissions:
  contents: read
# A newer event ends a job that is still waiting, so that it cannot submit after a close.
concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  review:
    # Pull requests from forks get no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.ref }}
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go install github.com/reviewbudget/reviewbudget/cmd/kubectl-review@latest
      - name: Keep the review in step
        # What authors write reaches the script as variables, never as its text.
        env:
          STEP: ${{ github.event.action != 'closed' && 'push' || github.event.pull_request.merged && 'merge' || 'close' }}
          REVIEW_KUBECONFIG: ${{ secrets.REVIEW_KUBECONFIG }}
          REVIEW_SCOPE: docs
          REVIEW_SUBJECT: ${{ github.repository }}#${{ github.event.pull_request.number }}
          # A re-run keeps its run_id. A reopening or a push back to an old commit gets a new one.
          REVIEW_REVISION: ${{ github.event.pull_request.head.sha }}+${{ github.run_id }}
          REVIEW_TITLE: ${{ github.event.pull_request.title }}
          REVIEW_URL: ${{ github.event.pull_request.html_url }}
        run: |
          export KUBECONFIG="$RUNNER_TEMP/kubeconfig"
          printenv REVIEW_KUBECONFIG > "$KUBECONFIG"
          .github/review.sh "$STEP"
