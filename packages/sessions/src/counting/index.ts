export { type Counter, type CounterOptions, createCounter } from "./counter.ts";
export { uploadNotice } from "./endpoint.ts";
