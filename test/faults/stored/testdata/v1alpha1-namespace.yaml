# A namespace at rest, as the operator stored it. Never edit this file.
apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata:
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: a-current
  namespace: docs
  resourceVersion: "425"
  uid: 41976de1-9ccb-409c-8051-aaaa8d361e73
spec:
  capacity: 7
  capturedAt: "2027-01-02T14:33:41Z"
  owner: docs-team
  scope: docs
  window: a-current
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: It gives the capacity of window a-current.
    observedGeneration: 1
    reason: IN_USE
    status: "True"
    type: InUse
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  reason: IN_USE
---
apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata:
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: z-past
  namespace: docs
  resourceVersion: "427"
  uid: 05c7afd5-3e89-401d-a002-c2d9183eb2c0
spec:
  capacity: 5
  capturedAt: "2027-01-02T13:34:41Z"
  owner: docs-team
  scope: docs
  window: z-past
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Window z-past is sealed, because a later window has taken over.
    observedGeneration: 1
    reason: WINDOW_CLOSED
    status: "False"
    type: InUse
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  reason: WINDOW_CLOSED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:43Z"
  generation: 1
  name: o-overridden
  namespace: docs
  resourceVersion: "517"
  uid: 9e4d2a1d-7490-4acd-9e0f-ef73f3601019
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: 'Reserved 1 unit in window a-current, on an Override by reviewer. It
      would have been held: REVIEW_BUDGET_EXHAUSTED.'
    observedGeneration: 1
    reason: OVERRIDE
    status: "True"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:43Z"
    sequence: 510
  reason: OVERRIDE
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:43Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 15
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: OVERRIDE
    slots: 4
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 7
    window: a-current
    windowGeneration: 1
    wouldHold: REVIEW_BUDGET_EXHAUSTED
  scope: docs
  state: ADMITTED
  transitions:
  - action: Override
    actor: reviewer
    name: o-overridden-override
    order:
      createdAt: "2027-01-02T14:34:43Z"
      sequence: 514
    replacedRecord:
      capacity: 7
      capturedAt: "2027-01-02T14:33:41Z"
      cost: 1
      decidedAt: "2027-01-02T14:34:43Z"
      decision: HOLD
      end: "2027-01-03T14:34:41Z"
      ledgerVersion: 14
      maxSnapshotAgeSeconds: 86400
      queueLimit: 100
      reason: REVIEW_BUDGET_EXHAUSTED
      slots: 4
      snapshot: a-current
      start: "2027-01-02T14:33:41Z"
      used: 7
      window: a-current
      windowGeneration: 1
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:43Z"
  generation: 1
  name: p-last-in-line
  namespace: docs
  resourceVersion: "509"
  uid: 09add982-3db0-4c81-ad70-a41818fc4b9e
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: 'It needs 1 unit, and this window''s review budget is spent. It waits
      for the next window, unless a capacity owner publishes more. Owner: docs-team.'
    observedGeneration: 1
    reason: REVIEW_BUDGET_EXHAUSTED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:43Z"
    sequence: 507
  reason: REVIEW_BUDGET_EXHAUSTED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:43Z"
    decision: HOLD
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 14
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: REVIEW_BUDGET_EXHAUSTED
    slots: 4
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 7
    window: a-current
    windowGeneration: 1
  scope: docs
  state: HOLD
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:43Z"
  generation: 1
  name: q-next-in-line
  namespace: docs
  resourceVersion: "506"
  uid: c529e928-f846-4394-8cde-4811f01a979e
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: 'It needs 1 unit, and this window''s review budget is spent. It waits
      for the next window, unless a capacity owner publishes more. Owner: docs-team.'
    observedGeneration: 1
    reason: REVIEW_BUDGET_EXHAUSTED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:43Z"
    sequence: 505
  reason: REVIEW_BUDGET_EXHAUSTED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:43Z"
    decision: HOLD
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 14
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: REVIEW_BUDGET_EXHAUSTED
    slots: 4
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 7
    window: a-current
    windowGeneration: 1
  scope: docs
  state: HOLD
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: r-fills
  namespace: docs
  resourceVersion: "504"
  uid: b0a42cda-1df8-4418-af10-0b949a56420a
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Reserved 1 unit in window a-current.
    observedGeneration: 1
    reason: RESERVED
    status: "True"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 502
  reason: RESERVED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 14
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 3
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 6
    window: a-current
    windowGeneration: 1
  scope: docs
  state: ADMITTED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: t-third-draft
  namespace: docs
  resourceVersion: "477"
  uid: 3f11019e-0622-4ff3-a355-af01ced04657
spec:
  cost: 2
  revision: t-third-draft
  scope: docs
  subject: acme/docs#123
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Reserved 2 units in window a-current.
    observedGeneration: 1
    reason: RESERVED
    status: "True"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 475
  place:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 467
  reason: RESERVED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 2
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 12
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    replacedCost: 1
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  replaces:
    item: u-second-draft
    revision: u-second-draft
  scope: docs
  state: ADMITTED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: u-second-draft
  namespace: docs
  resourceVersion: "478"
  uid: eae9123c-3b9e-42df-9deb-9ca19d44f545
spec:
  cost: 1
  revision: u-second-draft
  scope: docs
  subject: acme/docs#123
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Superseded by item t-third-draft, a newer revision of its subject.
    observedGeneration: 1
    reason: SUPERSEDED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 470
  place:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 467
  reason: SUPERSEDED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 10
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    replacedCost: 1
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  replaces:
    item: v-first-draft
    revision: v-first-draft
  scope: docs
  state: SUPERSEDED
  supersededBy: t-third-draft
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: v-first-draft
  namespace: docs
  resourceVersion: "473"
  uid: 4da6d3b0-b8e6-456e-90dc-163ac2ddcd2f
spec:
  cost: 1
  revision: v-first-draft
  scope: docs
  subject: acme/docs#123
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Superseded by item u-second-draft, a newer revision of its subject.
    observedGeneration: 1
    reason: SUPERSEDED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 467
  reason: SUPERSEDED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 8
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  scope: docs
  state: SUPERSEDED
  supersededBy: u-second-draft
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: w-deferred
  namespace: docs
  resourceVersion: "464"
  uid: 214c522c-2f38-4171-818f-7ae045362ea8
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Deferred by reviewer until 2027-01-02T15:34:42Z. It keeps its place in
      line; a later Defer or an Override changes that.
    observedGeneration: 1
    reason: DEFERRED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 459
  reason: DEFERRED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: HOLD
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 6
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: DEFERRED
    slots: 2
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 4
    window: a-current
    windowGeneration: 1
  scope: docs
  state: HOLD
  transitions:
  - action: Defer
    actor: reviewer
    name: w-deferred-defer
    order:
      createdAt: "2027-01-02T14:34:42Z"
      sequence: 463
    replacedRecord:
      capacity: 7
      capturedAt: "2027-01-02T14:33:41Z"
      cost: 1
      decidedAt: "2027-01-02T14:34:42Z"
      decision: ADMITTED
      end: "2027-01-03T14:34:41Z"
      ledgerVersion: 6
      maxSnapshotAgeSeconds: 86400
      queueLimit: 100
      reason: RESERVED
      slots: 1
      snapshot: a-current
      start: "2027-01-02T14:33:41Z"
      used: 3
      window: a-current
      windowGeneration: 1
    until: "2027-01-02T15:34:42Z"
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: x-cancelled
  namespace: docs
  resourceVersion: "457"
  uid: de6ddd32-01b5-40e1-9b8a-55cc5b0d44ba
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Cancelled by reviewer (transition x-cancelled-cancel).
    observedGeneration: 1
    reason: CANCELLED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 452
  reason: CANCELLED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 4
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  scope: docs
  state: CANCELLED
  transitions:
  - action: Cancel
    actor: reviewer
    name: x-cancelled-cancel
    order:
      createdAt: "2027-01-02T14:34:42Z"
      sequence: 456
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: y-completed
  namespace: docs
  resourceVersion: "450"
  uid: 1c1e7531-df0f-431d-99e8-4ecd64a347d7
spec:
  cost: 1
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Completed by reviewer (transition y-completed-complete).
    observedGeneration: 1
    reason: COMPLETED
    status: "False"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:41Z"
    sequence: 446
  reason: COMPLETED
  record:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:41Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 2
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 2
    window: a-current
    windowGeneration: 1
  scope: docs
  state: COMPLETED
  transitions:
  - action: Complete
    actor: reviewer
    name: y-completed-complete
    order:
      createdAt: "2027-01-02T14:34:41Z"
      sequence: 449
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata:
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: z-carried
  namespace: docs
  resourceVersion: "411"
  uid: 92707b1d-e84c-4708-b1e9-0cb7f4820802
spec:
  cost: 2
  revision: r1
  scope: docs
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Reserved 2 units in window z-past.
    observedGeneration: 1
    reason: RESERVED
    status: "True"
    type: Admitted
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:41Z"
    sequence: 407
  reason: RESERVED
  record:
    capacity: 5
    capturedAt: "2027-01-02T13:34:41Z"
    cost: 2
    decidedAt: "2027-01-02T14:34:41Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 1
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 0
    snapshot: z-past
    start: "2027-01-02T13:34:41Z"
    used: 0
    window: z-past
    windowGeneration: 1
  scope: docs
  state: ADMITTED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata:
  creationTimestamp: "2027-01-02T14:34:43Z"
  generation: 1
  name: o-overridden-override
  namespace: docs
  resourceVersion: "518"
  uid: 65174795-45c8-4127-b1e5-cfb94aeec4bc
spec:
  action: Override
  actor: reviewer
  item: o-overridden
  justification: It is part of the test.
  revision: r1
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: Override took effect on item o-overridden.
    observedGeneration: 1
    reason: TOOK_EFFECT
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:43Z"
    sequence: 514
  reason: TOOK_EFFECT
  replacedRecord:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:43Z"
    decision: HOLD
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 14
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: REVIEW_BUDGET_EXHAUSTED
    slots: 4
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 7
    window: a-current
    windowGeneration: 1
  scope: docs
  state: APPLIED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: w-deferred-defer
  namespace: docs
  resourceVersion: "466"
  uid: c6e2b605-8f2c-486e-800d-50e4992ceda5
spec:
  action: Defer
  actor: reviewer
  item: w-deferred
  justification: It is part of the test.
  revision: r1
  until: "2027-01-02T15:34:42Z"
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Defer took effect on item w-deferred.
    observedGeneration: 1
    reason: TOOK_EFFECT
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 463
  reason: TOOK_EFFECT
  replacedRecord:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 6
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  scope: docs
  state: APPLIED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata:
  creationTimestamp: "2027-01-02T14:34:42Z"
  generation: 1
  name: x-cancelled-cancel
  namespace: docs
  resourceVersion: "460"
  uid: bd0961fe-7b14-4cbc-bc44-696fd1523d03
spec:
  action: Cancel
  actor: reviewer
  item: x-cancelled
  justification: It is part of the test.
  revision: r1
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:42Z"
    message: Cancel took effect on item x-cancelled.
    observedGeneration: 1
    reason: TOOK_EFFECT
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:42Z"
    sequence: 456
  reason: TOOK_EFFECT
  replacedRecord:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:42Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 4
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 3
    window: a-current
    windowGeneration: 1
  scope: docs
  state: APPLIED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata:
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: y-completed-complete
  namespace: docs
  resourceVersion: "453"
  uid: e3364244-48c5-4310-9192-ec775ba7094e
spec:
  action: Complete
  actor: reviewer
  evidence: https://example.org/reviews/y-completed
  item: y-completed
  revision: r1
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Complete took effect on item y-completed.
    observedGeneration: 1
    reason: TOOK_EFFECT
    status: "True"
    type: Ready
  observedGeneration: 1
  order:
    createdAt: "2027-01-02T14:34:41Z"
    sequence: 449
  reason: TOOK_EFFECT
  replacedRecord:
    capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    cost: 1
    decidedAt: "2027-01-02T14:34:41Z"
    decision: ADMITTED
    end: "2027-01-03T14:34:41Z"
    ledgerVersion: 2
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    reason: RESERVED
    slots: 1
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    used: 2
    window: a-current
    windowGeneration: 1
  scope: docs
  state: APPLIED
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewWindow
metadata:
  annotations:
    reviewbudget.io/ledger: a-current
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: a-current
  namespace: docs
  resourceVersion: "515"
  uid: 9e07422c-65a3-4869-acc2-b0b2c3e7ab84
spec:
  completedWork: Consume
  end: "2027-01-03T14:34:41Z"
  maxSnapshotAge: 1d
  mode: Enforce
  overtakeFor: 0s
  queueLimit: 100
  rollover: Carry
  scope: docs
  start: "2027-01-02T14:33:41Z"
status:
  bases:
  - capacity: 7
    capturedAt: "2027-01-02T14:33:41Z"
    decidedAt: "2027-01-02T14:34:43Z"
    end: "2027-01-03T14:34:41Z"
    maxSnapshotAgeSeconds: 86400
    queueLimit: 100
    snapshot: a-current
    start: "2027-01-02T14:33:41Z"
    window: a-current
    windowGeneration: 1
  capacity: 7
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: It is open until 2027-01-03T14:34:41Z.
    observedGeneration: 1
    reason: OPEN
    status: "True"
    type: Open
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Snapshot a-current is fresh until 2027-01-03T14:33:41Z.
    observedGeneration: 1
    reason: FRESH
    status: "True"
    type: SnapshotFresh
  - lastTransitionTime: "2027-01-02T14:34:43Z"
    message: It uses 8 units of a capacity of 7. Reservations stand, and new work
      waits until enough of them are finished, deferred or reassigned.
    observedGeneration: 1
    reason: OVER_CAPACITY
    status: "True"
    type: Overcommitted
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Producers may submit.
    observedGeneration: 1
    reason: ROOM_TO_WAIT
    status: "True"
    type: Accepting
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  consumed: 1
  held: 3
  holds:
  - count: 1
    reason: DEFERRED
    since: "2027-01-02T14:34:42Z"
    who: whoever deferred it
  - count: 2
    reason: REVIEW_BUDGET_EXHAUSTED
    since: "2027-01-02T14:34:43Z"
    who: reviewers, capacity owner
  ledgerVersion: 15
  observedGeneration: 1
  openedAt: "2027-01-02T14:34:41Z"
  orphans: 1
  overrides:
  - actor: reviewer
    cost: 1
    item: o-overridden
  owner: docs-team
  reservations:
  - cost: 2
    from: z-past
    item: z-carried
    revision: r1
    since: 1798900481
    spec: ulQYbj4kZiur9PuB6bk_LA
    version: 1
  - cost: 2
    item: t-third-draft
    replaces: u-second-draft
    revision: t-third-draft
    since: 1798900482
    spec: USLviE--3Gc7UFTwIv2Iw4
    subject: mK775j2s-rf85D3b
    version: 12
  - cost: 1
    item: s-orphan
    orphan: true
    revision: r1
    since: 1798900482
    spec: 4eP_frW-YdDDqpPUVUawUP
    version: 13
  - cost: 1
    item: r-fills
    revision: r1
    since: 1798900482
    spec: 4eP_frW-YdDDqpPUVUawUP
    version: 14
  - cost: 1
    item: o-overridden
    override: true
    receipt:
      hold: REVIEW_BUDGET_EXHAUSTED
      slots: 4
      uid: 5n18DUti
      used: 7
    revision: r1
    since: 1798900483
    spec: 4eP_frW-YdDDqpPUVUawUP
    version: 15
  slots: 5
  snapshot: a-current
  snapshotExpiresAt: "2027-01-03T14:33:41Z"
  used: 8
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewWindow
metadata:
  annotations:
    reviewbudget.io/ledger: z-past
  creationTimestamp: "2027-01-02T14:34:41Z"
  generation: 1
  name: z-past
  namespace: docs
  resourceVersion: "424"
  uid: c787030b-da93-4ed6-b751-3c92ad2e598e
spec:
  completedWork: Release
  end: "2027-01-03T14:34:41Z"
  maxSnapshotAge: 1d
  mode: Enforce
  overtakeFor: 1h
  queueLimit: 100
  rollover: Carry
  scope: docs
  start: "2027-01-02T13:34:41Z"
status:
  capacity: 5
  conditions:
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Window z-past is sealed, because a later window has taken over.
    observedGeneration: 1
    reason: WINDOW_CLOSED
    status: "False"
    type: Open
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Snapshot z-past is fresh until 2027-01-03T13:34:41Z.
    observedGeneration: 1
    reason: FRESH
    status: "True"
    type: SnapshotFresh
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: Its reservations are within its limits.
    observedGeneration: 1
    reason: WITHIN_LIMITS
    status: "False"
    type: Overcommitted
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: This is not the scope's current window.
    observedGeneration: 1
    reason: NOT_CURRENT
    status: "False"
    type: Accepting
  - lastTransitionTime: "2027-01-02T14:34:41Z"
    message: ""
    observedGeneration: 1
    reason: EVALUATED
    status: "True"
    type: Ready
  consumed: 0
  held: 0
  ledgerVersion: 2
  observedGeneration: 1
  openedAt: "2027-01-02T14:34:41Z"
  owner: docs-team
  sealed:
    at: "2027-01-02T14:34:41Z"
    by: a-current
  slots: 0
  snapshot: z-past
  snapshotExpiresAt: "2027-01-03T13:34:41Z"
  used: 0
