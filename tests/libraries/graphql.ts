// Named here and not in deno.json, since `deno task` fetches whatever that names.

export { schema as published } from "npm:@octokit/graphql-schema@16.0.0";
export { buildClientSchema, graphql, type IntrospectionQuery } from "npm:graphql@16.15.0";
