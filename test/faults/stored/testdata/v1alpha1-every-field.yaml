# One object of each kind, and between them every field. Never edit this file:
# clusters hold objects like these. A new field gets a new file.
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewWindow
metadata: {name: w-117, annotations: {reviewbudget.io/ledger: w-117}}
spec:
  scope: docs
  start: "2027-01-04T10:00:00+01:00"
  end: "2027-01-11T09:00:00.5Z"
  queueLimit: 50
  maxSnapshotAge: 1.5d
  mode: Observe
  completedWork: Consume
  rollover: Manual
  overtakeFor: 90m
  waitingRoom: 0
  owner: docs-team
  submitterLimit: 6
  mappingVersion: "2027-01"
  classes:
  - {name: urgent, cost: 2, priority: 100, reservedUnits: 4, submitters: [oncall]}
  delivery: {url: "https://reviews.example.org/events?team=docs", secretName: signing}
status:
  observedGeneration: 3
  conditions:
  - {type: Ready, status: "True", reason: EVALUATED, message: It has been evaluated., observedGeneration: 3, lastTransitionTime: "2027-01-04T09:00:00Z"}
  openedAt: "2027-01-04T09:00:00Z"
  sealed: {by: w-118, at: "2027-01-10T09:00:00Z"}
  ledgerVersion: 8
  snapshot: w-117-monday
  snapshotExpiresAt: "2027-01-05T21:30:00Z"
  capacity: 5
  used: 5
  consumed: 2
  slots: 2
  orphans: 1
  held: 1
  owner: docs-team
  savedFor: d
  holds:
  - {reason: REVIEW_BUDGET_EXHAUSTED, count: 1, since: "2027-01-04T11:00:00Z", who: "reviewers, capacity owner"}
  classes:
  - {name: urgent, used: 4, consumed: 2}
  overrides:
  - {item: c, cost: 2, actor: lead}
  reservations:
  - {item: a, revision: r1, cost: 1, from: w-116, orphan: true, carrying: true}
  - item: c
    revision: r2
    cost: 2
    spec: 0123456789abcdefghijkl
    version: 8
    since: 1799056800
    class: urgent
    submitter: 0123456789a
    subject: 0123456789abcdef
    replaces: b
    after: tr41c0.1z.abcdef
    override: true
    receipt: {uid: 0123abcd, basis: 1, used: 3, slots: 1, aside: 1, own: 1, credit: 1, hold: QUEUE_FULL}
  bases:
  - {decidedAt: "2027-01-04T09:45:00Z", queueLimit: 0, maxSnapshotAgeSeconds: 0, capacity: 0}
  - {decidedAt: "2027-01-04T10:00:00Z", window: w-117, queueLimit: 50, maxSnapshotAgeSeconds: 129600, capacity: 5}
---
apiVersion: reviewbudget.io/v1alpha1
kind: CapacitySnapshot
metadata: {name: w-117-monday}
spec: {scope: docs, window: w-117, capacity: 5, capturedAt: "2027-01-04T09:30:00Z", owner: docs-team, ledgerVersion: 0, derivedFrom: weekly}
status: {observedGeneration: 1, reason: IN_USE, fence: 3}
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewItem
metadata: {name: c}
spec:
  scope: docs
  revision: r2
  cost: 2
  class: urgent
  subject: "acme/docs#123"
  title: "インストール手順を書き直す <b>&</b> دليل"
  content: {uri: "https://example.org/drafts/c", digest: "sha256:9f86d081884c7d65"}
  submitter: oncall
status:
  observedGeneration: 1
  scope: legal
  state: SUPERSEDED
  reason: SUPERSEDED
  record:
    decision: ADMITTED
    reason: OVERRIDE
    wouldHold: QUEUE_FULL
    decidedAt: "2027-01-04T10:00:00Z"
    window: w-117
    windowGeneration: 3
    start: "2027-01-04T09:00:00Z"
    end: "2027-01-11T09:00:00Z"
    mode: Observe
    queueLimit: 50
    maxSnapshotAgeSeconds: 129600
    submitterLimit: 6
    mappingVersion: "2027-01"
    snapshot: w-117-monday
    capacity: 5
    capturedAt: "2027-01-04T09:30:00Z"
    pinnedVersion: 0
    ledgerVersion: 8
    cost: 2
    replacedCost: 1
    used: 3
    slots: 1
    setAside: 1
    submitterUsed: 1
  order: {createdAt: "2027-01-04T09:50:00Z", sequence: 412}
  place: {createdAt: "2027-01-04T09:40:00Z", sequence: 388}
  replaces: {item: b, revision: r1}
  reworkOf: earlier
  supersededBy: e
  transitions:
  - {name: c-reassign, action: Reassign, actor: lead, toScope: legal, order: {createdAt: "2027-01-04T09:51:00Z", sequence: 420}}
  - name: c-defer
    action: Defer
    actor: lead
    until: "2027-01-04T09:55:00Z"
    order: {createdAt: "2027-01-04T09:52:00Z", sequence: 431}
    replacedRecord: &held
      {decision: HOLD, reason: NO_WINDOW, decidedAt: "2027-01-04T09:51:00Z", queueLimit: 0, maxSnapshotAgeSeconds: 0, capacity: 0, ledgerVersion: 0, used: 0, slots: 0}
  delivery:
    receiver: &receiver {url: "https://reviews.example.org/events", secretName: signing}
    former: [*receiver]
    pending:
    - id: 0123456789abcdef0123456789abcdef
      type: withdrawn
      reason: SUPERSEDED
      time: "2027-01-04T10:00:00Z"
      scope: docs
      receiver: *receiver
      copy: true
      orphan: {item: b, revision: r1}
      record: *held
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata: {name: a-defer}
spec:
  item: a
  revision: r1
  action: Defer
  actor: lead
  evidence: "https://example.org/reviews/881"
  justification: The reviewer is away.
  until: "2027-01-06T09:00:00-08:00"
status:
  observedGeneration: 1
  scope: docs
  state: APPLIED
  reason: TOOK_EFFECT
  order: {createdAt: "2027-01-04T12:00:00Z", sequence: 502}
  replacedRecord:
    {decision: ALREADY_ADMITTED, reason: EXISTING_RESERVATION, decidedAt: "2027-01-03T09:00:00Z", queueLimit: 0, maxSnapshotAgeSeconds: 0, capacity: 0, ledgerVersion: 4, used: 0, slots: 0}
  delivery:
    receiver: {url: "https://reviews.example.org/events", secretName: signing}
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewTransition
metadata: {name: c-reassign}
spec: {item: c, revision: r2, action: Reassign, actor: lead, justification: It quotes a contract., toScope: legal}
status: {observedGeneration: -1}
---
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewSchedule
metadata: {name: weekly}
spec:
  schedule: 0 9 * * MON
  timeZone: Europe/Berlin
  duration: 4d8h
  retainFinished: 4w
  template: {scope: docs, queueLimit: 50, maxSnapshotAge: 1w, mode: Enforce, completedWork: Release, rollover: Carry, overtakeFor: 1h}
  reviewers:
  - name: first-reviewer
    units: 5
    committedUntil: "2027-06-30T00:00:00+02:00"
    away:
    - {from: "2027-02-01T00:00:00+01:00", until: "2027-02-08T00:00:00+01:00"}
status:
  observedGeneration: 1
  window: weekly-20270104-0800
  nextWindow: weekly-20270111-0800
  nextStart: "2027-01-11T08:00:00Z"
  rosterUnits: 0
  committedUntil: "2027-06-29T22:00:00Z"
---
apiVersion: reviewbudget.io/v1alpha1
kind: Simulation
metadata: {name: policies}
spec:
  policy: ReviewBudget
  arrivalRate: 0.5/s
  arrivalProcess: Bursty
  burstSize: 5
  workers: 3
  serviceTime: 1s
  serviceDistribution: LogNormal
  serviceVariationPercent: 50
  queueCapacity: 0
  tokenBucket: {refillRate: 40/d, capacity: 6}
  reviewBudget: {capacity: 0, window: 1w, completedWork: Consume, overtakeFor: 1h, costs: [{cost: 2, weight: 3}]}
  horizon: 60s
  tick: 50ms
  seed: 7
  replications: 2
  sweep: {parameter: policy, values: [TokenBucket, ReviewBudget]}
status:
  observedGeneration: 1
  state: SUCCEEDED
  reason: FINISHED
  job: policies-1
  summary: {completed: "177", lost: "537", maxWait: 0.85s}
  results:
  - value: ReviewBudget
    offered: 36
    completed: 20
    queued: 1
    active: 2
    rejected: 3
    heldBack: 4
    held: 6
    pauses: 1
    maxWaitMillis: 850
    meanWaitMillis: 400
    p50WaitMillis: 400
    p95WaitMillis: 800
    p99WaitMillis: 850
    meanHeldMillis: 0
    maxHeldMillis: 0
    utilization: 98.3%
    idealCapacity: 3/s
    estimates:
      completed: &estimate {mean: "20.5", margin: "0.25"}
      lossPercent: *estimate
      held: *estimate
      meanWaitMillis: *estimate
      p95WaitMillis: *estimate
      utilizationPercent: *estimate
