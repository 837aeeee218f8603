package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// What a schedule writes on the objects that it makes.
const (
	// LabelSchedule is the name of the schedule that made a window or a snapshot.
	LabelSchedule = "reviewbudget.io/schedule"
	// AnnotationTemplate is a fingerprint of what the schedule last gave a window.
	AnnotationTemplate = "reviewbudget.io/template"
	// AnnotationTemplatePaused is "true" while a window's pause is the template's.
	AnnotationTemplatePaused = "reviewbudget.io/template-paused"
)

// Condition types of a schedule that has reviewers.
const (
	// ConditionRosterInUse says whether the roster gives the running window's capacity.
	ConditionRosterInUse = "RosterInUse"
	// ConditionCommitmentsEnding is True while a commitment has run out or soon will.
	ConditionCommitmentsEnding = "CommitmentsEnding"
)

// ReviewScheduleSpec is when a scope's windows start, and who reviews in them.
//
// +kubebuilder:validation:XValidation:rule="self.template.scope == oldSelf.template.scope",message="is immutable; create a schedule for the other scope",fieldPath=".template.scope"
type ReviewScheduleSpec struct {
	// schedule is when windows start, as a cron line of five fields such as
	// "0 9 * * MON-FRI", or @hourly, @daily, @weekly, @monthly or @yearly.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule=`self.matches('^\\s*(@(hourly|daily|midnight|weekly|monthly|yearly|annually)|([-0-9A-Za-z*?,/]+\\s+){4}[-0-9A-Za-z*?,/]+)\\s*$')`,message="must be a cron line of five fields such as \"0 9 * * MON-FRI\", or @hourly, @daily, @weekly, @monthly or @yearly"
	Schedule string `json:"schedule"`

	// timeZone is the IANA zone that schedule and duration are read in, such as Europe/Berlin.
	// +optional
	// +kubebuilder:default=UTC
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[A-Za-z][-+A-Za-z0-9_/]*$`
	TimeZone string `json:"timeZone,omitempty"`

	// duration ends each window after this long on the local clock. A window
	// never lasts past the start of the next, and without a duration lasts until then.
	// +optional
	Duration Duration `json:"duration,omitempty"`

	// template is the spec of each window, without its times. An edit reaches the
	// running window and the next, and leaves a manual pause in place.
	Template WindowSettings `json:"template"`

	// reviewers is the roster. With any, the schedule publishes each window's
	// snapshot: the units of those who are committed and not away.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=200
	Reviewers []Reviewer `json:"reviewers,omitempty"`

	// retainFinished is how long the scope's finished work and past windows are
	// kept, such as 30d. Without it nothing is pruned.
	// +optional
	RetainFinished Duration `json:"retainFinished,omitempty"`
}

// Reviewer is one person's commitment.
type Reviewer struct {
	// name is who reviews.
	Name Party `json:"name"`

	// units is what they add to each window's capacity.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	Units int32 `json:"units"`

	// committedUntil is when their units stop counting, exclusive. It is required,
	// so that a forgotten roster does not promise capacity for ever.
	CommittedUntil Time `json:"committedUntil"`

	// away is when their units do not count.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Away []Absence `json:"away,omitempty"`
}

// Absence is a time in which a reviewer does not review.
//
// +kubebuilder:validation:XValidation:rule="int(self.until) > int(self.from)",message="must be at least one second after from",fieldPath=".until"
type Absence struct {
	// from is when it starts, inclusive.
	From Time `json:"from"`
	// until is when it ends, exclusive.
	Until Time `json:"until"`
}

// ReviewScheduleStatus is the windows and the capacity that a schedule gives now.
type ReviewScheduleStatus struct {
	Evaluation `json:",inline"`

	// window is the schedule's running window. It is unset between windows.
	// +optional
	Window Name `json:"window,omitempty"`

	// nextWindow is the window that starts next.
	// +optional
	NextWindow Name `json:"nextWindow,omitempty"`

	// nextStart is when it starts.
	// +optional
	NextStart Time `json:"nextStart,omitempty"`

	// rosterUnits is the units of the reviewers who are committed and not away.
	// +optional
	RosterUnits *Units `json:"rosterUnits,omitempty"`

	// committedUntil is when the next commitment runs out.
	// +optional
	CommittedUntil Time `json:"committedUntil,omitempty"`
}

// ReviewSchedule makes a scope's windows, and their snapshots from a roster.
// Deleting it leaves them in place.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rsched,categories=review
// +kubebuilder:selectablefield:JSONPath=.spec.template.scope
// +kubebuilder:printcolumn:name=Scope,type=string,JSONPath=.spec.template.scope
// +kubebuilder:printcolumn:name=Schedule,type=string,JSONPath=.spec.schedule
// +kubebuilder:printcolumn:name=Window,type=string,JSONPath=.status.window
// +kubebuilder:printcolumn:name=Roster,type=integer,JSONPath=.status.rosterUnits
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Zone,type=string,JSONPath=.spec.timeZone,priority=1
// +kubebuilder:printcolumn:name=Next,type=string,JSONPath=.status.nextStart,priority=1
// +kubebuilder:printcolumn:name=Committed,type=string,JSONPath=.status.committedUntil,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 48",message="metadata.name must be 48 characters at most, to leave room for the start in each window's name"
type ReviewSchedule struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the calendar, the template and the roster.
	Spec ReviewScheduleSpec `json:"spec"`

	// status is the windows and the capacity that it gives now.
	// +optional
	// +kubebuilder:default={}
	Status ReviewScheduleStatus `json:"status,omitzero"`
}

// ReviewScheduleList is a list of schedules.
//
// +kubebuilder:object:root=true
type ReviewScheduleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ReviewSchedule `json:"items"`
}

func init() { register(&ReviewSchedule{}, &ReviewScheduleList{}) }
