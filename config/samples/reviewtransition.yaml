# The actor must be your user name (kubectl auth whoami), unless you may attest.
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata:
  name: a-complete
spec:
  item: a
  revision: r1
  action: Complete
  actor: docs-reviewer
  evidence: https://example.org/reviews/881
