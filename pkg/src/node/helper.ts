import { parentPort } from "node:worker_threads";
import { help } from "../engine/cpu/instance";

parentPort?.once("message", help);
