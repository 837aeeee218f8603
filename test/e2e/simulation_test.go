package e2e

import (
	"context"

	. "github.com/onsi/gomega"
	. "github.com/onsi/gomega/gstruct"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

const simulations = `
apiVersion: reviewbudget.io/v1alpha1
kind: Simulation
metadata: {name: small-room}
spec: {policy: Backpressure, arrivalRate: 12/s, workers: 3, serviceTime: 1s, queueCapacity: 4}
---
apiVersion: reviewbudget.io/v1alpha1
kind: Simulation
metadata: {name: sweep}
spec:
  policy: Backpressure
  arrivalRate: 12/s
  workers: 3
  serviceTime: 1s
  queueCapacity: 4
  sweep: {parameter: queueCapacity, values: ["4", "32"]}
`

func runSimulations(ctx context.Context) {
	figures := func(queued, heldBack, pauses, maxWaitMillis int64) OmegaMatcher {
		return MatchFields(IgnoreExtras, Fields{
			"Offered": BeEquivalentTo(720), "Completed": BeEquivalentTo(177), "Active": BeEquivalentTo(3), "Rejected": BeZero(),
			"Queued": Equal(queued), "HeldBack": Equal(heldBack), "Pauses": Equal(pauses), "MaxWaitMillis": Equal(maxWaitMillis),
		})
	}
	smallRoom, largeRoom := figures(3, 537, 60, 850), figures(21, 519, 9, 7500)

	t := newTeam(ctx, "simulation")
	must(t.applyAs(ctx, "", simulations))
	results := func(name string) []v1alpha1.SimulationResult {
		var status v1alpha1.SimulationStatus
		Eventually(ctx, func() v1alpha1.SimulationState {
			status = get[v1alpha1.Simulation](ctx, string(t), name).Status
			return status.State
		}).Should(BeElementOf(v1alpha1.SimulationSucceeded, v1alpha1.SimulationFailed))
		Expect(status).To(HaveField("State", v1alpha1.SimulationSucceeded))
		return status.Results
	}
	Expect(results("small-room")).To(HaveExactElements(smallRoom))
	Expect(results("sweep")).To(HaveExactElements(smallRoom, largeRoom))

	// The namespace enforces the restricted level, so these pods met it.
	pods := &corev1.PodList{}
	Expect(admin.Client.List(ctx, pods, client.InNamespace(t))).To(Succeed())
	Expect(len(pods.Items)).To(BeNumerically(">=", 2))
	Expect(pods.Items).To(HaveEach(HaveField("Spec.Containers", ConsistOf(HaveField("Image", image)))))
}
