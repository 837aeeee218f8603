package e2e

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// tellTheStory is the demo's story, told by users who have only the shipped roles.
func tellTheStory(ctx context.Context, t team) {
	t.bind(ctx, "owner", "reviewbudget-window-owner")
	t.bind(ctx, "owner", "reviewbudget-capacity-owner")
	t.bind(ctx, "agent", "reviewbudget-producer")

	By("filling a capacity of 3 and a queue limit of 2")
	// The first write may come before the bindings, or the Service's route, are in effect.
	Eventually(ctx, t.applyAs).WithArguments("owner", window(2)+"---"+snapshot(1, 3)).Should(ContainSubstring("capacitysnapshot"))
	Eventually(ctx, t.applyAs).WithArguments("agent", item("a", 2)+"---"+item("b", 1)).Should(ContainSubstring("reviewitem.reviewbudget.io/b"))
	t.awaitItem(ctx, "a", v1alpha1.StateAdmitted, "RESERVED")
	t.awaitItem(ctx, "b", v1alpha1.StateAdmitted, "RESERVED")
	must(t.applyAs(ctx, "agent", item("c", 2)))
	t.awaitItem(ctx, "c", v1alpha1.StateHold, "QUEUE_FULL")

	By("refusing the agent a budget of its own making, and another's name")
	Expect(t.applyAs(ctx, "agent", snapshot(2, 100))).Error().To(MatchError(ContainSubstring("forbidden")))
	Expect(t.applyAs(ctx, "agent", item("d", 1)+"  submitter: someone-else\n")).Error().To(MatchError(ContainSubstring("attest")))

	By("warning that a longer queue admits nothing")
	// The replica that answers may not have seen c yet.
	Eventually(ctx, t.applyAs).WithArguments("owner", window(50), "--dry-run=server").Should(MatchRegexp("Warning: .*queueLimit"))
	must(t.applyAs(ctx, "owner", window(50)))
	t.awaitItem(ctx, "c", v1alpha1.StateHold, "REVIEW_BUDGET_EXHAUSTED")

	By("admitting once a snapshot shows more capacity")
	must(t.applyAs(ctx, "owner", snapshot(2, 5)))
	t.awaitItem(ctx, "c", v1alpha1.StateAdmitted, "RESERVED")

	By("reserving nothing twice")
	Expect(t.applyAs(ctx, "agent", item("a", 2))).To(ContainSubstring("unchanged"))
	Expect(t.applyAs(ctx, "", item("a", 1))).Error().To(MatchError(ContainSubstring("immutable")))
	Expect(t.kubectl(ctx, "delete", "reviewitem", "a")).Error().To(MatchError(ContainSubstring("kubectl review")))
	Expect(t.window(ctx).Status).To(And(
		HaveField("Used", BeEquivalentTo(5)), HaveField("LedgerVersion", BeEquivalentTo(3)), HaveField("Reservations", HaveLen(3))))
}
