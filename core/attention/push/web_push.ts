// The parts of `web-push` that are used, with their types. Loading it would slow every launch, so import this on demand.

// @ts-types="@types/web-push"
export { generateRequestDetails, generateVAPIDKeys, getVapidHeaders } from "web-push";
