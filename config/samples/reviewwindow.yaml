# The dates and the snapshot age are far apart so that the samples work on any
# day. A real window lasts a day or a week, with a maxSnapshotAge such as 24h.
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewWindow
metadata:
  name: w-117
spec:
  scope: ai-draft-review
  start: "2025-01-06T09:00:00Z"
  end: "2099-01-05T09:00:00Z"
  queueLimit: 2
  maxSnapshotAge: 3900w
