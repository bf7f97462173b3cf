// Signing in, with the token or a pairing code.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { DevicesApi } from "../components/client/api/devices.ts";
import { Button } from "../components/ui/button.tsx";
import { Field, TextInput, VERBATIM } from "../components/ui/field.tsx";
import { Code } from "../components/ui/layout.tsx";
import { Notice } from "../components/ui/notice.tsx";
import { submits, useAction } from "../components/ui/use_action.ts";
import { Api, ApiError } from "../protocol/rest.ts";

/** A token is 64 characters, and a pairing code 8. */
const LONGEST_CODE = 20;

const devices = new DevicesApi(new Api());

function present(secret: string): Promise<unknown> {
  const text = secret.replace(/^\s*(Token|Code):/, "").trim();
  return text.length > LONGEST_CODE ? devices.signInWithToken(text) : devices.signInWithCode(text);
}

export default function Login({ next }: { next: string }): VNode {
  const [secret, setSecret] = useState("");
  const proceed = (): void => location.replace(next);
  const signIn = useAction((text: string) => present(text).then(proceed));
  useEffect(() => {
    function arrive(): void {
      // A QR code's link has the pairing code in its fragment.
      const code = location.hash.match(/^#(\w{4}-\w{4})$/)?.[1];
      if (code) history.replaceState(null, "", location.pathname + location.search);
      // A link from another site arrives without the cookie, which this page's own requests do carry.
      devices.current().then(proceed, (error: unknown) => {
        // Drafts are private, and this device may have been revoked because it is lost.
        if (error instanceof ApiError && error.status === 401) localStorage.clear();
        if (code) signIn.run(code);
      });
    }
    arrive();
    addEventListener("hashchange", arrive);
    return () => removeEventListener("hashchange", arrive);
  }, []);

  return (
    <main class="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-5 pb-[15vh]">
      <img src="/icon.svg" alt="" width={44} height={44} />
      <h1 class="text-xl font-semibold">Sign in to Arboretum</h1>
      <form class="flex flex-col gap-3" onSubmit={submits(() => signIn.run(secret))}>
        <Field label="Token or pairing code">
          <TextInput
            {...VERBATIM}
            autofocus
            required
            class="font-mono"
            onInput={({ currentTarget }) => setSecret(currentTarget.value)}
          />
        </Field>
        <Notice>{signIn.error}</Notice>
        <Button type="submit" variant="primary" busy={signIn.busy}>Sign in</Button>
      </form>
      <p class="text-sm text-muted">
        The token was printed when Arboretum first started, and <Code>arboretum token</Code>{" "}
        makes a new one. For a pairing code, run{" "}
        <Code>arboretum pair</Code>, or open Settings on a device that is signed in.
      </p>
    </main>
  );
}
