# The indexer on Kubernetes. The secret holds AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION.
# With plain cron, the same is:  0 * * * *  indexer --gc --store s3://shots/ui >/dev/null
apiVersion: batch/v1
kind: CronJob
metadata:
  name: onionskin-indexer
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
          containers:
            - name: indexer
              # Where you have pushed the image of build/Dockerfile.
              image: onionskin
              args: ["indexer", "--gc", "--store", "s3://shots/ui"]
              envFrom:
                - secretRef:
                    name: onionskin-store
