package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

const (
	kueueGroup    = "kueue.x-k8s.io"
	kueueAPI      = "/apis/" + kueueGroup + "/v1beta2"
	clusterQueues = kueueAPI + "/clusterqueues"
	localQueues   = kueueAPI + "/namespaces/" + namespace + "/localqueues"
	workloads     = kueueAPI + "/namespaces/" + namespace + "/workloads"
	kueueKind     = `"apiVersion":"` + kueueGroup + `/v1beta2","kind":`

	bestEffortFIFO = "BestEffortFIFO" // Kueue's default
	strictFIFO     = "StrictFIFO"
)

func (k *kueue) describe() description {
	return description{
		admin: k.cluster.Config, load: k.cluster.Config, items: workloads, pid: k.process.Process.Pid,
		// StrictFIFO looks only at the head of a line, and tries it again without end.
		marksWaiting: k.strategy != strictFIFO,
	}
}

func createFlavor() request {
	return create(kueueAPI+"/resourceflavors", `{`+kueueKind+`"ResourceFlavor","metadata":{"name":"default"}}`)
}

func (k *kueue) declare(q queue) job {
	stopPolicy := "None"
	if q.paused {
		stopPolicy = "Hold"
	}
	return job{
		create(clusterQueues, `{`+kueueKind+`"ClusterQueue","metadata":{"name":%q},"spec":{
			"namespaceSelector":{},"queueingStrategy":%q,"stopPolicy":%q,
			"resourceGroups":[{"coveredResources":["cpu"],"flavors":[
				{"name":"default","resources":[{"name":"cpu","nominalQuota":%d}]}]}]}}`,
			q.name, k.strategy, stopPolicy, q.capacity),
		create(localQueues, `{`+kueueKind+`"LocalQueue","metadata":{"name":%[1]q},"spec":{"clusterQueue":%[1]q}}`, q.name),
	}
}

// submit creates the smallest Workload that Kueue accounts for: one pod of one CPU, and no Job.
func (k *kueue) submit(q queue, item string) job {
	return job{create(workloads, `{`+kueueKind+`"Workload","metadata":{"name":%q},"spec":{"queueName":%q,
		"podSets":[{"name":"main","count":1,"template":{"spec":{"restartPolicy":"Never",
			"containers":[{"name":"c","image":"pause","resources":{"requests":{"cpu":"1"}}}]}}}]}}`, item, q.name)}
}

func (k *kueue) resume(q queue, _ []string) []job {
	return []job{{patch(types.MergePatchType, clusterQueues+"/"+q.name, `{"spec":{"stopPolicy":"None"}}`)}}
}

// finish makes the one write with which Kueue's own Job controller ends a Workload.
func (k *kueue) finish(item string) job {
	return job{patch(types.JSONPatchType, workloads+"/"+item+"/status", `[{"op":"add","path":"/status/conditions/-",
		"value":{"type":"Finished","status":"True","reason":"Succeeded","message":"done","lastTransitionTime":%q}}]`,
		timestamp(time.Now()))}
}

func (k *kueue) audit(ctx context.Context, c client, admitted []string) error {
	queues, err := c.list(ctx, clusterQueues)
	counted := 0
	for _, q := range queues {
		counted += q.Status.AdmittedWorkloads
	}
	if err == nil && counted != len(admitted) {
		return fmt.Errorf("%d Workloads are admitted, but the ClusterQueues count %d", len(admitted), counted)
	}
	return err
}

func (k *kueue) stop() error {
	if k.process != nil {
		_ = k.process.Process.Kill() // it may have ended already
		_ = k.process.Wait()
	}
	return k.cluster.Stop()
}
