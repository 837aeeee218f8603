# Copy this to .github/workflows/, and review.sh to .github/. The secret
# REVIEW_KUBECONFIG is a kubeconfig for the account in rbac.yaml, with its namespace.
name: review budget
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]
permissions:
  contents: read
  pull-requests: read
# One job at a time for each pull request. The last one does all that is left to do.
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
          GH_TOKEN: ${{ github.token }}
          REVIEW_KUBECONFIG: ${{ secrets.REVIEW_KUBECONFIG }}
          REVIEW_SCOPE: docs
          REVIEW_SUBJECT: ${{ github.repository }}#${{ github.event.pull_request.number }}
          REVIEW_TITLE: ${{ github.event.pull_request.title }}
          REVIEW_URL: ${{ github.event.pull_request.html_url }}
        run: |
          export KUBECONFIG="$RUNNER_TEMP/kubeconfig"
          printenv REVIEW_KUBECONFIG > "$KUBECONFIG"
          # A re-run keeps its ID. A reopening or a push back to an old commit gets a new one.
          .github/review.sh gh pr view "$REVIEW_URL" --json state,headRefOid \
            --template "{{.state}} {{.headRefOid}}+$GITHUB_RUN_ID"
