apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata:
  name: w-117-monday
spec:
  scope: ai-draft-review
  window: w-117
  capacity: 3
  capturedAt: "2025-01-06T09:30:00Z"
  owner: docs-team
