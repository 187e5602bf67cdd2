// Stands in for an agent of the example `booking`. The airline and the hotel are both full.

import { connect, done, receive, send } from "../../coordination.js";

const { TRACEFIX_AGENT_ID: id, TRACEFIX_COORD_URL: url, TRACEFIX_COORD_TOKEN: token } = process.env;
const tell = (label) => [send("to_airline", label), send("to_hotel", label)];
const planner = [...tell("ask"), receive("votes"), receive("votes"), ...tell("abort")];
const seller = [receive(`to_${id}`), send("votes", "no"), receive(`to_${id}`)];

if (id) await (await connect(url, token)).follow([...(id === "planner" ? planner : seller), done]);
process.exit(0);
