package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
)

func TestInitCapacityPauseAndResume(t *testing.T) {
	s := newTerminal(t, "admin")
	s.show("capacity 5", "init docs --capacity=-1", "init docs --capacity 1 --mode Observe --name w-1", "init docs --capacity 1", "init docs --capacity 2")
	// Each raise comes within a second of the last, where a tie would go to the lower.
	for _, units := range []string{"2", "3"} {
		s.do("capacity " + units)
		s.Eventually(func() string { return s.kubectl("get", "reviewwindow", "w-1", "-o", "jsonpath={.status.capacity}") }).Should(Equal(units))
	}
	s.show("capacity docs 4 --dry-run=server", "capacity docs 4", "capacity docs many", "pause --dry-run", "pause", "pause")
	s.Expect(s.window("w-1").Spec.Mode).To(Equal(v1alpha1.ModePaused))
	s.show("resume docs", "resume")
	w := s.window("w-1")
	s.Expect(w.Spec.Mode).To(Equal(v1alpha1.ModeObserve))
	s.Expect(w.ManagedFields).NotTo(ContainElement(HaveField("Manager", HavePrefix("kubectl"))))

	s.user.Kubeconfig = os.DevNull
	s.show("init api --capacity 5 --owner api-team --dry-run -o yaml")
	s.write("api.yaml", s.do("init api --capacity 5 --dry-run -o yaml"))
	s.kubectl("apply", "-f", s.dir+"/api.yaml")
	s.user = plane.User
	s.Expect(s.do("submit a --scope api --revision r1 --cost 5 --wait --timeout 1m")).To(HavePrefix("reviewitem/a ADMITTED"))
	s.show("pause")
	s.compare()
}

// restore deletes objects and creates them again without their status, as a backup tool does.
func (s *terminal) restore(kinds string) {
	s.write("backup.yaml", s.kubectl("get", kinds, "-o", "yaml"))
	s.kubectl("annotate", kinds, "--all", "reviewbudget.io/allow-delete=true")
	s.kubectl("delete", kinds, "--all", "--wait=false")
	s.kubectl("create", "-f", s.dir+"/backup.yaml")
}

func TestRecoverRebuildsALedgerFromRecords(t *testing.T) {
	s := newTerminal(t, "recover")
	s.fill("queueLimit: 50, completedWork: Consume")
	s.do("complete b --evidence x")
	s.show("recover")
	before := s.window("w-117").Status
	s.restore("reviewwindows")
	s.await("d", "LEDGER_LOST")
	s.show("status", "recover docs", "recover docs --none-admitted --dry-run=server")
	s.Expect(s.window("w-117").Status.OpenedAt).To(BeEmpty())
	s.show("recover docs --none-admitted")
	s.await("d", "REVIEW_BUDGET_EXHAUSTED")
	after := s.window("w-117").Status
	s.Expect([]v1alpha1.Count{after.Used, after.Consumed, after.LedgerVersion}).To(Equal([]v1alpha1.Count{3, 1, before.LedgerVersion}))
	s.Expect(after.Reservations).To(Equal(before.Reservations))
	s.compare()
}

func TestRecoverAsksWhenTheRecordsAreGoneToo(t *testing.T) {
	s := newTerminal(t, "doubt")
	s.apply(window("w-117", "queueLimit: 50"), snapshot("w-117", 3))
	digest := "sha256:" + strings.Repeat("0123456789abcdef", 4)
	s.do("submit z --cost 2 --revision "+digest, "submit pr-old --subject pr --revision r1 --cost 1", "submit pr-new --subject pr --revision r2 --cost 2", "submit a --revision r1 --cost 2")
	s.restore("reviewwindows,reviewitems")
	s.Eventually(s.reasons).Should(HaveEach("LEDGER_LOST"))
	s.show("recover docs", "recover docs --admitted z,typo")
	s.Expect(s.try("recover docs -o wide").out).To(ContainSubstring(digest))
	s.Expect(s.window("w-117").Status.OpenedAt).To(BeEmpty())
	s.show("recover docs --admitted z,pr-old --order pr-old,pr-new")
	s.Expect(s.window("w-117").Status.OpenedAt).NotTo(BeEmpty(), s.transcript.String())
	s.Eventually(s.reasons).Should(Equal(map[string]string{
		"z": "EXISTING_RESERVATION", "pr-old": "EXISTING_RESERVATION", "pr-new": "REVIEW_BUDGET_EXHAUSTED", "a": "REVIEW_BUDGET_EXHAUSTED",
	}))
	s.compare()
}

func TestPruneKeepsFinishedWorkFinished(t *testing.T) {
	s := newTerminal(t, "prune")
	old := started.Add(-30 * 24 * time.Hour)
	s.apply(windowOf("docs", "w-113", old, "queueLimit: 50"), snapshotOf("docs", "w-113", old, 3), window("w-117", "queueLimit: 50"), snapshot("w-117", 9),
		strings.Replace(item("from-git", 1), "name:", "labels: {kustomize.toolkit.fluxcd.io/name: budgets}, name:", 1))
	s.do("submit done --revision r1 --cost 1", "complete done --evidence x", "complete from-git --evidence x",
		"submit v1 --subject pr --revision r1 --cost 1", "submit v2 --subject pr --revision r2 --cost 1")
	s.await("v1", "SUPERSEDED")
	s.show("prune --older-than 60d", "prune --older-than 1h --dry-run")
	s.Expect(s.reasons()).To(HaveLen(4))
	s.show("prune --older-than 1h")
	s.Expect(s.reasons()).To(Equal(map[string]string{"from-git": "COMPLETED", "v1": "SUPERSEDED", "v2": "RESERVED"}))
	s.show("prune --older-than 1h", "submit done --revision r1 --cost 1", "prune docs --older-than 1h", "prune dcos --older-than 1h", "prune --older-than 1h --transitions-older-than 2h -o yaml")
	s.Expect(s.transitions()).To(ConsistOf(HaveField("Spec.Item", BeEquivalentTo("from-git"))))
	s.compare()
}
