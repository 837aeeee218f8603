package cli

import (
	"github.com/spf13/cobra"

	"github.com/reviewbudget/reviewbudget/internal/cli/cmdutil"
)

// A group is one heading of the help, and its commands.
type group struct {
	title    string
	commands []*cobra.Command
}

func groups(env *cmdutil.Env) []group {
	return []group{
		// commands
	}
}
