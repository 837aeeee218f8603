# A window for each working day, with its capacity from the roster. Friday's
# lasts until Monday.
apiVersion: reviewbudget.io/v1alpha1
kind: ReviewSchedule
metadata:
  name: docs
spec:
  schedule: "0 9 * * MON-FRI"
  timeZone: Europe/Berlin
  template:
    scope: docs
    queueLimit: 50
    maxSnapshotAge: 24h
    completedWork: Consume
  # These dates are far off so that the sample works on any day. Real commitments
  # run for a quarter or so, and then someone has to confirm them.
  reviewers:
    - {name: ana, units: 6, committedUntil: "2099-01-01T00:00:00Z"}
    - name: ben
      units: 4
      committedUntil: "2099-01-01T00:00:00Z"
      away:
        - {from: "2027-08-02T00:00:00+02:00", until: "2027-08-16T00:00:00+02:00"}
  retainFinished: 30d
