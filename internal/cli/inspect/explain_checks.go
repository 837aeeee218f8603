package inspect

import (
	"fmt"

	"github.com/reviewbudget/reviewbudget/internal/admission"
	"github.com/reviewbudget/reviewbudget/internal/cli/screen"
)

// A check is one hold reason's answer for one item.
type check struct {
	Reason admission.Reason `json:"reason"`
	// Result is pass, hold, waived or skipped.
	Result  string `json:"result"`
	Figures string `json:"figures,omitempty"`
}

const (
	passes  = "pass"
	holds   = "hold"
	waived  = "waived"
	skipped = "skipped"
)

func checksOf(f *admission.Facts, class string) []check {
	var checks []check
	for _, result := range f.Checks() {
		c := check{Reason: result.Reason, Result: passes}
		switch {
		case lacksFigures(f, result.Reason):
			checks = append(checks, check{Reason: result.Reason, Result: skipped})
			continue
		case result.Reason == admission.CapacityReserved && f.SetAside == 0: // it would only repeat the budget
		case result.Holds && result.Waived:
			c.Result = waived
		case result.Holds:
			c.Result = holds
		}
		if c.Figures = windowFigures(f, result); c.Figures == "" {
			c.Figures = itemFigures(f, result, class)
		}
		checks = append(checks, c)
	}
	return checks
}

func lacksFigures(f *admission.Facts, reason admission.Reason) bool {
	switch reason {
	case admission.NoWindow:
		return false
	case admission.InvalidSnapshotTime, admission.StaleSnapshot, admission.VersionConflict, admission.BudgetExhausted, admission.CapacityReserved:
		return f.Snapshot == ""
	}
	return f.Window == ""
}

func either(c admission.CheckResult, ifHolds, otherwise string) string {
	if c.Holds {
		return ifHolds
	}
	return otherwise
}

func windowFigures(f *admission.Facts, c admission.CheckResult) string {
	switch c.Reason {
	case admission.NoWindow:
		return either(c, "the scope has no window", "window "+f.Window)
	case admission.LedgerLost:
		return either(c, "a window has lost its status", fmt.Sprintf("ledger version %d", f.LedgerVersion))
	case admission.ScopeMismatch:
		return either(c, "a snapshot names another scope or window", "")
	case admission.WindowClosed:
		switch {
		case f.At < f.Start:
			return "opens " + screen.Relative(f.Start, f.At)
		case f.At >= f.End:
			return "closed " + screen.Relative(f.End, f.At)
		}
		return either(c, "sealed by a later window", "closes "+screen.Relative(f.End, f.At))
	case admission.Paused:
		return "mode " + string(f.Mode)
	case admission.UnresolvedPredecessor:
		return either(c, "an earlier window has reservations", "")
	case admission.NoSnapshot:
		return either(c, "the window has no snapshot", "snapshot "+f.Snapshot)
	case admission.InvalidSnapshotTime:
		return "captured " + screen.Relative(f.CapturedAt, f.At) + unless(f.CapturedAt >= f.Start, ", before the window")
	case admission.StaleSnapshot:
		return fmt.Sprintf("age %s %s limit %s", screen.Length(f.At-f.CapturedAt), either(c, ">", "<="), screen.Length(f.MaxSnapshotAge))
	case admission.VersionConflict:
		return unless(!f.Pin.Set, fmt.Sprintf("pins version %d, ledger at %d", f.Pin.Version, f.LedgerVersion))
	}
	return ""
}

func itemFigures(f *admission.Facts, c admission.CheckResult, class string) string {
	fits := either(c, ">", "<=")
	switch c.Reason {
	case admission.UnknownClass:
		return unless(class == "", "class "+class+unless(f.MappingVersion == "", ", table "+f.MappingVersion))
	case admission.ClassNotAllowed:
		return either(c, "the submitter is not listed", "")
	case admission.Deferred:
		return either(c, "its time has not come", "")
	case admission.QueueFull:
		return fmt.Sprintf("%d of %d slots taken", f.Slots, f.QueueLimit)
	case admission.BudgetExhausted:
		if c.Holds && f.Used+f.Cost <= f.Capacity {
			return fmt.Sprintf("%d free, but saved for older work", f.Capacity-f.Used)
		}
		return fmt.Sprintf("%d used + %d %s capacity %d", f.Used, f.Cost, fits, f.Capacity)
	case admission.CapacityReserved:
		return unless(f.SetAside == 0, fmt.Sprintf("%d used + %d + %d set aside %s %d", f.Used, f.Cost, f.SetAside, fits, f.Capacity))
	case admission.SubmitterLimit:
		return unless(f.SubmitterLimit == 0, fmt.Sprintf("%d reserved + %d %s limit %d", f.SubmitterUsed, f.Cost, fits, f.SubmitterLimit))
	}
	return ""
}

func drawChecks(p *screen.Page, checks []check) {
	rows := []screen.Row{screen.Cells("HOLD REASON", "APPLIES", "FIGURES").In(screen.Faint)}
	for _, c := range checks {
		answer := map[string]string{passes: "no", holds: "YES", waived: "waived", skipped: "-"}[c.Result]
		tone := map[string]screen.Tone{holds: screen.Bad, waived: screen.Warn, skipped: screen.Faint}[c.Result]
		rows = append(rows, screen.Cells(c.Reason, answer, c.Figures).In(tone))
	}
	p.Table(2, rows...)
}
