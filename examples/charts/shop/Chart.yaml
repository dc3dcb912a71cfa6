apiVersion: v2
name: shop
description: Web servers that show a page which a store keeps on a volume.
version: 1.0.0
