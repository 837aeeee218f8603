{{- /* The CRDs are templates so that upgrades reach them. Their resource policy keeps them on uninstall. */ -}}
{{- range $file := list "crd" "roles" }}
{{- range include "reviewbudget.load" (list $ $file) | fromJsonArray }}
{{- include "reviewbudget.emit" (list $ .) }}
{{- end }}
{{- end }}
