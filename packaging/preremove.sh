#!/bin/sh
# Settings in /etc/wwn and brains in /var/lib/wwn stay, even after a purge: lessons cannot be downloaded again.
set -e

if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  systemctl disable --now wwn.service
fi
