package v1alpha1

// Decision is the outcome of one admission decision.
//
// +kubebuilder:validation:Enum=ADMITTED;ALREADY_ADMITTED;HOLD
type Decision string

// Decisions.
const (
	DecisionAdmitted        Decision = "ADMITTED"
	DecisionAlreadyAdmitted Decision = "ALREADY_ADMITTED"
	DecisionHold            Decision = "HOLD"
)

// Record is the receipt of a decision: enough to replay it. Its figures are as
// of decidedAt and leave out the item itself.
//
// +structType=atomic
type Record struct {
	// decision is the outcome. ALREADY_ADMITTED means that the item was created
	// again while its reservation stood.
	Decision Decision `json:"decision"`

	// reason is why.
	Reason Reason `json:"reason"`

	// wouldHold is the hold that an Override or `mode: Observe` passed over.
	// +optional
	WouldHold Reason `json:"wouldHold,omitempty"`

	Basis `json:",inline"`

	// ledgerVersion is the version that this reservation made, or for a hold the
	// version that was read.
	// +optional
	LedgerVersion Count `json:"ledgerVersion"`

	// cost is the units that the item asked for.
	// +optional
	Cost Cost `json:"cost,omitempty"`

	// replacedCost is the cost of the older revision whose reservation the item
	// takes over. used, slots and submitterUsed leave that reservation out.
	// +optional
	ReplacedCost Cost `json:"replacedCost,omitempty"`

	// used is the units that were reserved or consumed.
	// +optional
	Used Count `json:"used"`

	// slots is the number of reservations.
	// +optional
	Slots Count `json:"slots"`

	// setAside is the free units that other classes had reserved.
	// +optional
	SetAside Count `json:"setAside,omitempty"`

	// submitterUsed is the units that the submitter had reserved, if there was a limit.
	// +optional
	SubmitterUsed Count `json:"submitterUsed,omitempty"`
}

// Basis is the window, limits and snapshot on which a decision was made.
type Basis struct {
	// decidedAt is the time of the decision.
	DecidedAt Time `json:"decidedAt"`

	// window is the window that decided.
	// +optional
	Window Name `json:"window,omitempty"`

	// windowGeneration is the generation of the window's spec.
	// +optional
	WindowGeneration Count `json:"windowGeneration,omitempty"`

	// start is the window's start.
	// +optional
	Start Time `json:"start,omitempty"`

	// end is the window's end.
	// +optional
	End Time `json:"end,omitempty"`

	// mode is the window's mode, unless that was Enforce.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// queueLimit is the window's queue limit.
	// +optional
	QueueLimit Count `json:"queueLimit"`

	// maxSnapshotAgeSeconds is the window's maxSnapshotAge.
	// +optional
	MaxSnapshotAgeSeconds Count `json:"maxSnapshotAgeSeconds"`

	// submitterLimit is the window's submitter limit.
	// +optional
	SubmitterLimit Units `json:"submitterLimit,omitempty"`

	// mappingVersion names the window's class table.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	MappingVersion string `json:"mappingVersion,omitempty"`

	// snapshot is the name of the snapshot.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Snapshot string `json:"snapshot,omitempty"`

	// capacity is the snapshot's capacity.
	// +optional
	Capacity Units `json:"capacity"`

	// capturedAt is when the snapshot was observed.
	// +optional
	CapturedAt Time `json:"capturedAt,omitempty"`

	// pinnedVersion is the ledger version that the snapshot pinned.
	// +optional
	PinnedVersion *Count `json:"pinnedVersion,omitempty"`
}
