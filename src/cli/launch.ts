#!/usr/bin/env node
import { loadCommand } from "./compiled.js";

loadCommand().run();
