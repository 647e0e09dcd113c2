FROM node:24-bookworm-slim
WORKDIR /opt/keepsake-app
COPY . .
RUN bin/keepsake install && rm -rf /root/.npm /var/lib/apt/lists/*
RUN install --directory --owner=node --group=node /data
USER node
ENV KEEPSAKE_DATA=/data KEEPSAKE_LISTEN_HOST=0.0.0.0
VOLUME /data
EXPOSE 3000
CMD ["bin/keepsake", "start"]
