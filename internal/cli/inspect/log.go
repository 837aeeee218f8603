package inspect

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reviewbudget/reviewbudget/internal/cli/cluster"
	"github.com/reviewbudget/reviewbudget/internal/cli/cmdutil"
	"github.com/reviewbudget/reviewbudget/internal/cli/screen"
)

// NewLog returns `kubectl review log`.
func NewLog(env *cmdutil.Env) *cobra.Command {
	var tail int
	cmd := &cobra.Command{
		Use:     "log [SCOPE]",
		Aliases: []string{"logs"},
		Short:   "List why the units in use changed, in order",
		Long: `List why the units in use changed, in order. The log is read from the records
of items and transitions, so it is as long as those are kept.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteScopes(),
	}
	output := cmdutil.AddOutput(cmd, cmdutil.Wide)
	cmd.Flags().IntVar(&tail, "tail", -1, "Show only this many of the latest changes; -1 shows all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := env.Connect()
		if err != nil {
			return err
		}
		name, _, err := target.Scope(cmd.Context(), cmdutil.First(args))
		if err != nil {
			return err
		}
		objects, err := env.Load(cmd.Context(), target, cluster.Query{History: true})
		if err != nil {
			return err
		}
		changes := changesOf(objects, target.Namespace, name, env.Now().Unix())
		if tail >= 0 {
			changes = changes[max(len(changes)-tail, 0):]
		}
		return output.Render(env.Out, map[string]any{"scope": name, "changes": changes}, func(p *screen.Page) { drawLog(p, name, changes) })
	}
	return cmd
}

func drawLog(p *screen.Page, scope string, changes []change) {
	if len(changes) == 0 {
		p.Text(0, screen.Plain, "Scope %s has no change on record.", scope)
		return
	}
	rows := []screen.Row{screen.Cells("TIME", "UNITS", "USED", "ITEM", "WHY").In(screen.Faint)}
	for _, c := range changes {
		units := fmt.Sprintf("%+d", c.Units)
		if c.Units == 0 {
			units = "0"
		}
		rows = append(rows, screen.Cells(c.At, units, strconv.FormatInt(c.Used, 10), c.Item, c.Why))
	}
	p.Wide = true // the last column is the answer
	p.Table(0, rows...)
}
