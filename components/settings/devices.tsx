// The devices that are signed in, and the way to add or revoke one.

import { KeyRound, Monitor, Pencil, QrCode, Smartphone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Device, MAX_DEVICE_NAME_LENGTH, type PairingOffer } from "../../protocol/devices.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Age } from "../ui/age.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Field, TextInput } from "../ui/field.tsx";
import { Card, Code, Row, Section } from "../ui/layout.tsx";
import { Actions, Modal } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { submits, useAction } from "../ui/use_action.ts";
import { PairingModal } from "./pairing.tsx";

export function Devices({ initial, ownId }: { initial: Device[]; ownId: string }): VNode {
  const api = useApi();
  const { data } = useResource((api) => api.devices.list(), { topic: "devices", initial: { items: initial } });
  // The API lists them by last use, which would move the rows about.
  const devices = (data?.items ?? initial).toSorted((a, b) => a.createdAt - b.createdAt);
  const [offer, setOffer] = useState<PairingOffer>();
  const [leaving, setLeaving] = useState<Device>();
  const pair = useAction(async () => setOffer(await api.devices.offerPairing()));

  return (
    <Section
      id="devices"
      title="Devices"
      actions={<Button icon={QrCode} busy={pair.busy && !offer} onClick={pair.run}>Pair a device</Button>}
    >
      <Notice>{pair.error}</Notice>
      <Card>
        {devices.map((device) => (
          <DeviceRow
            key={device.id}
            device={device}
            isOwn={device.id === ownId}
            onLeave={() => setLeaving(device)}
          />
        ))}
      </Card>
      {offer && <PairingModal offer={offer} devices={devices} renew={pair} onClose={() => setOffer(undefined)} />}
      {leaving && <RevokeModal device={leaving} isOwn={leaving.id === ownId} onClose={() => setLeaving(undefined)} />}
    </Section>
  );
}

function DeviceRow({ device, isOwn, onLeave }: { device: Device; isOwn: boolean; onLeave(): void }): VNode {
  const [renaming, setRenaming] = useState(false);
  const isPhone = /iPhone|iPad|Android/.test(device.originalName ?? device.name);
  const Icon = device.kind === "token" ? KeyRound : isPhone ? Smartphone : Monitor;
  return (
    <Row>
      <Icon size={16} class="text-muted" />
      <div class="min-w-0 flex-1">
        <p class="flex flex-wrap items-center gap-x-2 text-sm wrap-anywhere">
          {device.name}
          {isOwn && <Badge tone="accent">This device</Badge>}
        </p>
        <p class="flex flex-wrap gap-x-3 text-xs text-muted">
          <span>
            Added <Age at={device.createdAt} />
          </span>
          <span>
            Last used <Age at={device.lastUsedAt} />
          </span>
        </p>
      </div>
      <IconButton
        icon={Pencil}
        class="max-sm:-mx-3"
        label={`Rename ${device.name}`}
        onClick={() => setRenaming(true)}
      />
      <Button aria-label={isOwn ? undefined : `Revoke ${device.name}`} class="w-22 shrink-0" onClick={onLeave}>
        {isOwn ? "Sign out" : "Revoke"}
      </Button>
      {renaming && <RenameModal device={device} onClose={() => setRenaming(false)} />}
    </Row>
  );
}

function RenameModal({ device, onClose }: { device: Device; onClose(): void }): VNode {
  const api = useApi();
  const [name, setName] = useState(device.name);
  const rename = useAction(() => api.devices.rename(device.id, name).then(onClose));
  return (
    <Modal title="Rename device" onClose={onClose}>
      <form class="flex flex-col gap-3" onSubmit={submits(rename.run)}>
        <Field label="Name" hint={device.originalName && `It signed in as “${device.originalName}”.`}>
          <TextInput
            autofocus
            required
            maxLength={MAX_DEVICE_NAME_LENGTH}
            value={name}
            onFocus={({ currentTarget }) => currentTarget.select()}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </Field>
        <Notice>{rename.error}</Notice>
        <Actions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={rename.busy}>Save</Button>
        </Actions>
      </form>
    </Modal>
  );
}

/** It asks first, since someone away from the desk cannot undo this. */
function RevokeModal({ device, isOwn, onClose }: { device: Device; isOwn: boolean; onClose(): void }): VNode {
  const api = useApi();
  const revoke = useAction(async () => {
    if (!isOwn) return await api.devices.revoke(device.id).then(onClose);
    await api.devices.signOut();
    location.replace("/login");
  });
  return (
    <Modal title={isOwn ? "Sign out here?" : `Revoke “${device.name}”?`} onClose={onClose}>
      <p class="text-sm text-muted">
        {device.kind === "token"
          ? (
            <>
              The token stops working at once. Browsers stay signed in, and <Code>arboretum token</Code>{" "}
              makes a new one.
            </>
          )
          : "The device is signed out at once, and gets no more notifications. To sign in again, it needs a pairing code or the token."}
      </p>
      <Notice>{revoke.error}</Notice>
      <Actions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" busy={revoke.busy} onClick={revoke.run}>{isOwn ? "Sign out" : "Revoke"}</Button>
      </Actions>
    </Modal>
  );
}
