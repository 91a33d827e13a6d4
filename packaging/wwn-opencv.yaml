name: wwn-opencv
arch: ${ARCH}
version: ${VERSION}+${RELEASE}
version_schema: none
section: video
maintainer: The wwn project
description: |
  USB cameras, network streams and video files for wwn
  It runs only on the OS release that it was built on, which is in its version.
depends: ["wwn (= ${VERSION})", "${VIDEOIO}"]
contents:
  - { src: "${DIST}/wwn-opencv", dst: /usr/bin/wwn-opencv, expand: true, file_info: { mode: 0755 } }
