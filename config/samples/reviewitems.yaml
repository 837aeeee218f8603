# a and b fill the sample window, so c is held.
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  name: a
spec:
  scope: ai-draft-review
  revision: r1
  cost: 2
  title: Draft the upgrade notes
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  name: b
spec:
  scope: ai-draft-review
  revision: r1
  cost: 1
  title: Fix broken links
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  name: c
spec:
  scope: ai-draft-review
  revision: r1
  cost: 2
  title: Rewrite the install guide
