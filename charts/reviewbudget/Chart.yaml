apiVersion: v2
name: reviewbudget
description: Admits work only while a declared, freshly observed review budget has room for it.
type: application
# `make release` replaces both versions.
version: 0.0.0-dev
appVersion: dev
kubeVersion: ">=1.32.0-0"
keywords: [review, admission, queue, backpressure]
