// A pairing code, as a QR code and as text, until it is used or runs out.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { CODE_LIFETIME_MS, type Device, type PairingOffer, tailscaleSteps } from "../../protocol/devices.ts";
import { Button } from "../ui/button.tsx";
import { Code } from "../ui/layout.tsx";
import { Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import type { Action } from "../ui/use_action.ts";

interface PairingProps {
  offer: PairingOffer;
  devices: Device[];
  renew: Action<[]>;
  onClose(): void;
}

export function PairingModal({ offer, devices, renew, onClose }: PairingProps): VNode {
  const { code, url, qr, port, expiresAt } = offer;
  const secondsLeft = useCountdown(code);
  const newcomer = devices.find(({ createdAt }) => createdAt >= expiresAt - CODE_LIFETIME_MS);
  useEffect(() => {
    if (!newcomer) return;
    toast(`Paired ${newcomer.name}`);
    onClose();
  }, [newcomer]);

  return (
    <Modal title="Pair a device" onClose={onClose}>
      {!url && <TailscaleSetup port={port} />}
      <div class="flex flex-col items-center gap-2 text-center text-sm text-muted">
        {secondsLeft > 0
          ? (
            <>
              {qr && (
                <img src={`data:image/svg+xml,${encodeURIComponent(qr)}`} alt="QR code" class="size-56 rounded-lg" />
              )}
              <p>
                {url
                  ? (
                    <>
                      Scan it, or open <Code>{new URL(url).origin}</Code> and type:
                    </>
                  )
                  : "Until then, this code signs in another browser on this machine:"}
              </p>
              <p class="font-mono text-2xl font-semibold tracking-widest text-ink select-all">{code}</p>
              <p class="text-xs tabular-nums">
                It works once, and expires in{" "}
                {Math.floor(secondsLeft / 60)}:{String(secondsLeft % 60).padStart(2, "0")}.
              </p>
            </>
          )
          : (
            <>
              <p>The code has run out.</p>
              <Button variant="primary" busy={renew.busy} onClick={renew.run}>Get a new code</Button>
            </>
          )}
      </div>
      <Notice>{renew.error}</Notice>
      <Notice tone="neutral">
        {url && "On an iPhone, add Arboretum to the Home Screen first, and type the code in the installed app."}
      </Notice>
    </Modal>
  );
}

function TailscaleSetup({ port }: { port: number }): VNode {
  return (
    <div class="flex flex-col gap-2 border-b pb-4 text-sm">
      <p>
        A phone cannot reach Arboretum yet, since no <Code>--origin</Code> is declared. With Tailscale Serve:
      </p>
      <ol class="flex list-decimal flex-col gap-2 pl-5 marker:text-muted">
        {tailscaleSteps(port).map(({ text, command }) => (
          <li key={text}>
            {text}
            {command && (
              <p class="mt-1 select-all">
                <Code>{command}</Code>
              </p>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

/** Counts from the code's arrival, since this device's clock may differ from the daemon's. */
function useCountdown(code: string): number {
  const [left, setLeft] = useState(CODE_LIFETIME_MS);
  useEffect(() => {
    const end = Date.now() + CODE_LIFETIME_MS;
    setLeft(CODE_LIFETIME_MS);
    const timer = setInterval(() => setLeft(end - Date.now()), 1000);
    return () => clearInterval(timer);
  }, [code]);
  return Math.round(left / 1000);
}
