# Three sizes of waiting room, the same 177 jobs completed, and ever longer waits.
# To run it without a cluster: kubectl review simulate -f config/samples/simulation.yaml
apiVersion: reviewbudget.io/v1alpha1
kind: Simulation
metadata:
  name: waiting-room
spec:
  policy: Backpressure
  arrivalRate: 12/s
  workers: 3
  serviceTime: 1s
  queueCapacity: 4
  sweep:
    parameter: queueCapacity
    values: ["4", "8", "32"]
