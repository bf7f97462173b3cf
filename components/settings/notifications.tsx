// Notifications on this device: whether they can work, turning them on, and which to get.

import { Bell, BellOff } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PushPreferences, PushSettings } from "../../protocol/push.ts";
import type { DaemonApi } from "../client/api.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { findObstacle, type Obstacle, turnOff, turnOn } from "../shell/pwa/subscription.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/field.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";

const OBSTACLES: Record<Obstacle, string> = {
  insecure: "Notifications need HTTPS, and this page came over plain HTTP. " +
    "Put Tailscale Serve or another TLS proxy in front of Arboretum, declare it with --origin, and open that address.",
  notInstalled: "On an iPhone or iPad, only an installed app gets notifications. " +
    "Tap Share, then Add to Home Screen, and open Arboretum from there.",
  unsupported:
    "This browser window cannot get notifications. Use Chrome, Edge, Firefox or Safari, and not a private window.",
  denied: "Notifications are blocked for this site. " +
    "Allow them in the browser's site settings, or in the system's settings for an installed app, and come back.",
};

const CHOICES: Record<keyof PushPreferences, string> = {
  waiting: "A session needs you",
  finished: "A turn finishes",
  error: "A session stops on an error or a limit",
  died: "A session dies",
  details: "Show the repository, branch and command, also on the lock screen",
};

export function Notifications({ initial }: { initial: PushSettings }): VNode {
  const api = useApi();
  const resource = useResource((api) => api.push.settings(), { topic: "notifications", initial });
  const { subscribed, preferences } = resource.data ?? initial;
  const [obstacle, setObstacle] = useState<Obstacle>();
  useEffect(() => {
    const look = (): void => setObstacle(findObstacle());
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, []);

  const toggle = useAction(async () => {
    await (subscribed ? turnOff(api) : turnOn(api));
    setObstacle(findObstacle());
  });
  const test = useAction(() => sendTest(api));
  const isOn = subscribed && !obstacle;

  return (
    <Section id="notifications" title="Notifications">
      <Notice tone="neutral">{obstacle && OBSTACLES[obstacle]}</Notice>
      <Notice>{toggle.error ?? (isOn && test.error)}</Notice>
      <Card>
        <Row class="flex-wrap py-2.5!">
          {isOn ? <Bell size={16} class="text-accent" /> : <BellOff size={16} class="text-muted" />}
          <p class="flex-1 text-sm whitespace-nowrap">{isOn ? "On" : "Off"} for this device</p>
          <div class={`flex gap-2 *:flex-auto ${isOn ? "max-sm:w-full" : ""}`}>
            {isOn && <Button busy={test.busy} onClick={test.run}>Send a test</Button>}
            <Button
              variant={isOn ? "secondary" : "primary"}
              busy={toggle.busy}
              disabled={!!obstacle}
              onClick={toggle.run}
            >
              {isOn ? "Turn off" : "Turn on"}
            </Button>
          </div>
        </Row>
        {isOn && <Preferences preferences={preferences} />}
      </Card>
    </Section>
  );
}

function Preferences({ preferences }: { preferences: PushPreferences }): VNode {
  const api = useApi();
  const [shown, setShown] = useState(preferences);
  useEffect(() => setShown(preferences), [JSON.stringify(preferences)]);

  function change(changes: Partial<PushPreferences>): void {
    setShown({ ...shown, ...changes });
    api.push.changePreferences(changes).catch((error: unknown) => {
      setShown(preferences);
      toastError(error);
    });
  }

  const choice = (name: keyof PushPreferences): VNode => (
    <Choice
      key={name}
      checked={shown[name]}
      onChange={() => change({ [name]: !shown[name] })}
    >
      {CHOICES[name]}
    </Choice>
  );
  return (
    <>
      <div role="group" aria-label="Notify when" class="px-3 py-2">
        <p class="py-1 text-xs font-medium text-muted">Notify when</p>
        {(["waiting", "finished", "error", "died"] as const).map(choice)}
      </div>
      <div class="px-3 py-2">{choice("details")}</div>
    </>
  );
}

async function sendTest(api: DaemonApi): Promise<void> {
  const { items } = await api.push.sendTest();
  const refused = items.find(({ result }) => result !== "sent");
  if (refused) throw new Error(`The test was not delivered. ${refused.reason}`);
  toast("Test sent. If no notification appears, check Do Not Disturb.");
}
