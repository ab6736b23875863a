import { help } from "../engine/cpu/instance";

self.onmessage = ({ data }) => help(data);
