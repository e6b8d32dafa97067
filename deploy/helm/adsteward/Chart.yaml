apiVersion: v2
name: adsteward
description: An agent that runs a merchant's advertising, and changes nothing until a person approves.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
