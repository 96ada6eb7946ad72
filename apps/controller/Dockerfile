# After `npm run build`: docker build -t fedkit apps/controller
FROM docker.io/library/node:24-alpine
# No step runs a program, so one machine builds the image for every architecture.
# package.json tells Node that the files are ES modules.
COPY --chmod=444 package.json dist/fedkit*.js /
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["node", "/fedkit.js"]
CMD ["controller"]
