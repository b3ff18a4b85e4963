# The pod spec of the container group "reports": its jobs write to a shared claim.
apiVersion: v1
kind: Pod
metadata:
  namespace: awx
spec:
  containers:
    - name: worker
      resources:
        requests:
          cpu: 250m
          memory: 512Mi
      volumeMounts:
        - name: report
          mountPath: /srv/reports
  volumes:
    - name: reports
      persistentVolumeClaim:
        claimName: reports
