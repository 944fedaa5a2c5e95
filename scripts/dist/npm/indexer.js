#!/usr/bin/env node
require("./launch.js")("indexer");
