package admission_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

// full has a (2) admitted and b (2) held.
func full(t *testing.T, windowFields string) story {
	s := begin(t, 2, windowFields)
	s.submit("a", "cost: 2")
	s.submit("b", "cost: 2")
	s.expect("a: RESERVED, b: REVIEW_BUDGET_EXHAUSTED")
	return s
}

func TestTheFirstEndIsFinal(t *testing.T) {
	s := full(t, "")
	record := s.item("a").Status.Record
	complete, cancel := s.act("Complete", "a", ""), s.act("Cancel", "a", "")
	s.expect("a: COMPLETED, b: RESERVED")
	s.expectOutcome(complete, "APPLIED TOOK_EFFECT")
	s.expectOutcome(cancel, "IGNORED ALREADY_FINISHED")
	s.Expect(s.item("a").Status.Record).To(Equal(record))
	s.Expect(s.transition(complete).Status.ReplacedRecord).To(Equal(record))
	s.Expect(s.window("w").Status.LedgerVersion).To(BeEquivalentTo(3))
}

func TestFinishedWorkStaysFinishedWhenCreatedAgain(t *testing.T) {
	s := full(t, "completedWork: Consume")
	s.act("Complete", "a", "")
	s.expectLedger("w", 2)
	s.submit("a", "cost: 2")
	s.expect("a: COMPLETED")
	s.expectLedger("w", 2)
}

func TestOnlyCompletedReservationsAreConsumed(t *testing.T) {
	s := full(t, "completedWork: Consume")
	s.act("Complete", "b", "")
	s.act("Cancel", "a", "")
	s.expect("a: CANCELLED, b: COMPLETED")
	s.expectLedger("w", 0)
}

func TestADeferredItemGivesUpItsUnitsAndKeepsItsPlace(t *testing.T) {
	s := full(t, "")
	record := s.item("a").Status.Record
	deferral := s.act("Defer", "a", s.until(60))
	s.submit("c", "cost: 2")
	s.expect("a: DEFERRED, b: RESERVED")
	s.Expect(s.transition(deferral).Status.ReplacedRecord).To(Equal(record))

	s.delete(s.transition(deferral))
	s.expect("a: DEFERRED")
	s.now += 60
	s.act("Complete", "b", "")
	s.expect("a: RESERVED, c: REVIEW_BUDGET_EXHAUSTED")
}

func TestADeferralCreatedAgainWithAnotherTimeIsANewOne(t *testing.T) {
	s := begin(t, 1, "")
	s.submit("a", "")
	first := s.transition(s.act("Defer", "a", s.until(-1)))
	s.expect("a: RESERVED")
	// The last second of RFC 3339, in a zone where UTC is in the year after.
	s.create(&v1alpha1.ReviewTransition{ObjectMeta: named(first.Name), Spec: with(first.Spec, `until: "9999-12-31T23:59:59-05:00"`)})
	s.expect("a: DEFERRED")
	s.expectOutcome(first.Name, "APPLIED TOOK_EFFECT")
}

func TestAReassignedItemJoinsTheOtherLineByItsAge(t *testing.T) {
	s := full(t, "")
	s.addWindow("other", 0, hour, "scope: code")
	s.submit("younger", "scope: code, cost: 2")
	move := s.act("Reassign", "a", "toScope: code")
	s.expect("a: NO_SNAPSHOT, b: RESERVED")
	s.expectOutcome(move, "APPLIED TOOK_EFFECT")
	s.publish("other", 2)
	s.expectLedger("other", 2, "a")

	s.expectOutcome(s.act("Reassign", "a", "toScope: code"), "IGNORED NOTHING_TO_DO")
	s.Expect(s.window("other").Status.LedgerVersion).To(BeEquivalentTo(1))

	s.delete(s.transition(move))
	s.submit("a", "cost: 2")
	s.expect("a: EXISTING_RESERVATION")
	s.Expect(s.item("a").Status.Scope).To(BeEquivalentTo("code"))
}

func TestAnOverrideIsCountedAndShown(t *testing.T) {
	s := full(t, "")
	s.editWindow("w", "mode: Paused")
	s.expectOutcome(s.act("Override", "b", "actor: lead"), "APPLIED TOOK_EFFECT")
	s.expect("b: OVERRIDE")
	s.expectLedger("w", 4, "a", "b")
	s.Expect(s.window("w").Status.Overrides).To(Equal([]v1alpha1.OverrideUsage{{Item: "b", Cost: 2, Actor: "lead"}}))
	s.expectOutcome(s.act("Override", "a", ""), "IGNORED NOTHING_TO_DO")

	s.act("Defer", "b", s.until(hour))
	s.expectLedger("w", 2, "a")
	s.now += 10 * hour
	s.expectOutcome(s.act("Override", "b", ""), "WAITING WINDOW_CLOSED")
}

func TestATransitionForTheWrongRevisionChangesNothing(t *testing.T) {
	s := full(t, "")
	s.expectOutcome(s.act("Complete", "a", "revision: r2"), "REFUSED WRONG_REVISION")
	s.expectLedger("w", 2, "a")
}

func TestATransitionWaitsForItsItem(t *testing.T) {
	s := begin(t, 1, "")
	early := s.act("Cancel", "a", "")
	s.expectOutcome(early, "WAITING UNKNOWN_ITEM")
	s.submit("a", "")
	s.expectOutcome(early, "APPLIED TOOK_EFFECT")
	s.Expect(s.window("w").Status.LedgerVersion).To(BeZero())
}

func TestAnOrphanKeepsItsUnitsUntilATransitionEndsIt(t *testing.T) {
	for action, fields := range map[v1alpha1.Action]string{
		"Complete": "", "Cancel": "", "Reassign": "toScope: code", "Defer": `until: "2999-01-01T00:00:00Z"`,
	} {
		t.Run(string(action), func(t *testing.T) {
			s := full(t, "")
			s.delete(s.item("a"))
			s.expectLedger("w", 2, "a")
			s.Expect(s.window("w").Status.Reservations[0].Orphan).To(BeTrue())
			s.expectOutcome(s.act(action, "a", fields), "APPLIED TOOK_EFFECT")
			s.expectLedger("w", 2, "b")
		})
	}
}

func TestANamesakeOfAnOrphanConflictsInAnyScope(t *testing.T) {
	s := full(t, "")
	s.submit("a", "scope: code, revision: r2")
	s.expect("a: IDENTITY_CONFLICT")
	s.act("Cancel", "a", "revision: r1")
	s.expect("a: NO_WINDOW, b: RESERVED")
}

func TestAdmittedWorkIsPutBackIntoAFreshLedger(t *testing.T) {
	s := full(t, "")
	record := s.item("a").Status.Record
	s.delete(s.window("w"))
	s.expect("a: RESERVED, b: NO_WINDOW")
	s.addWindow("w", 0, hour, "")
	s.publish("w", 1)
	s.expectLedger("w", 2, "a")
	s.Expect(s.item("a").Status.Record).To(Equal(record))
}

func TestALostLedgerHoldsItsScopeUntilItIsRestored(t *testing.T) {
	s := full(t, "")
	backup := s.window("w").Status
	edit(s.cluster, s.window("w"), func(w *v1alpha1.ReviewWindow) { w.Status = v1alpha1.ReviewWindowStatus{} })
	s.act("Override", "b", "")
	s.expect("a: RESERVED, b: LEDGER_LOST")
	s.Expect(s.condition("w", "Stalled")).To(Equal("True LEDGER_LOST"))
	s.Expect(s.window("w").Status.OpenedAt).To(BeEmpty())

	edit(s.cluster, s.window("w"), func(w *v1alpha1.ReviewWindow) { w.Status = backup })
	s.expectLedger("w", 4, "a", "b")
}
