# After `npm run build`: docker build -t fedkit apps/controller
FROM docker.io/library/node:24-alpine
# No step runs a program, so one machine builds the image for every architecture.
COPY --chmod=444 dist/fedkit.js /fedkit.mjs
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["node", "/fedkit.mjs"]
CMD ["controller"]
