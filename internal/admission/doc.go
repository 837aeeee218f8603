// Package admission owns the rules: which work is admitted, why the rest is
// held, and when a reservation ends. It works on plain values, with no client,
// clock or I/O. Times and durations are whole seconds.
//
// [Decide] turns a [Scope] into a [Plan]. Whoever writes a plan in its stated
// order keeps this invariant: an item that says ADMITTED has a reservation, or a
// newer revision's reservation names it. A crash leaves one of these, and the
// next plan finishes the job:
//
//   - a reservation whose item has not been told; its receipt gives the same record
//   - an item that says it has left, and is still reserved
//   - a replaced revision that still says ADMITTED
//   - a carried reservation that is still in its sealed window too
//
// Each is too much reserved for a moment, never too little.
//
// Start at decide in plan.go, which lists the steps. A new item joins the line in
// line.go, is counted in budget.go, judged in checks.go and told in receipt.go.
package admission
