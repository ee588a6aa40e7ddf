/** A guest's connection. It turns bytes into ticks and letters, and dials again whenever the line goes dead. */

import { gunzipSync, strFromU8 } from "fflate";
import { type CompiledMod, concat, digest } from "#runtime";
import type { ModSetting } from "../../sim/mod-registry.ts";
import { RULES_FINGERPRINT, TICKS_PER_SECOND } from "../../sim/rules.ts";
import { decodeControl } from "../control-codec.ts";
import type { InputFrame } from "../input-frame.ts";
import {
  CLOSE,
  type ControlMessage,
  type GuestRequest,
  type Hello,
  MAX_KEPT_MODS,
  PROTOCOL,
  ProtocolError,
  TICKS_PER_MESSAGE,
} from "../protocol.ts";
import { InputCodec, KIND, type Tick, TickCodec } from "../tick-codec.ts";

export type Credentials = Pick<Hello, "token" | "ticket" | "formerTicket">;

export interface Invitation extends Credentials {
  /** Opens a socket to the host. */
  readonly dial: () => WebSocket;
}

export interface ConnectionListener {
  /** The hello has been sent. All counting of rows starts afresh. */
  opened(): void;
  received(item: Tick | ControlMessage): void;
  /** @param refusal The host's reason, if there is no use in trying again. */
  lost(refusal: string | undefined): void;
}

/** The host speaks 25 times a second, and TCP can take far longer than this to find its way back. */
const SILENCE_TICKS = 2.5 * TICKS_PER_SECOND;
const REDIAL_TICKS = 0.5 * TICKS_PER_SECOND;
const TICKS_BETWEEN_SIGNS_OF_LIFE = TICKS_PER_SECOND;

class SocketState {
  readonly input = new InputCodec();
  readonly ticks = new TickCodec();
  readonly chunks: Uint8Array[] = [];
  readonly unsent: InputFrame[] = [];
  isOpen = false;
  quietTicks = 0;

  constructor(readonly socket: WebSocket) {}
}

export class HostConnection {
  /** By digest. They outlast a connection, so that coming back does not fetch them again. */
  private readonly mods = new Map<string, CompiledMod>();
  private current: SocketState | undefined;
  /** Until it gives up on this connection, or with none, dials. */
  private ticksLeft = 0;

  constructor(
    private readonly invitation: Invitation,
    private readonly bootImage: string,
    private readonly listener: ConnectionListener,
  ) {}

  tick(): void {
    const { current } = this;
    if (--this.ticksLeft <= 0) {
      if (current) this.lose(undefined);
      else this.dial();
    } else if (current?.isOpen && ++current.quietTicks >= TICKS_BETWEEN_SIGNS_OF_LIFE) this.flush(current);
  }

  private dial(): void {
    const { dial, ...credentials } = this.invitation;
    const current = new SocketState(dial());
    const { socket } = current;
    this.current = current;
    this.ticksLeft = SILENCE_TICKS;
    socket.binaryType = "arraybuffer";
    socket.onopen = (): void => {
      if (this.mods.size > MAX_KEPT_MODS) this.mods.clear();
      const hello: Hello = {
        protocol: PROTOCOL,
        rules: RULES_FINGERPRINT,
        bootImage: this.bootImage,
        ...credentials,
        mods: [...this.mods.keys()],
      };
      socket.send(JSON.stringify(hello));
      current.isOpen = true;
      this.ticksLeft = SILENCE_TICKS;
      this.listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>): void => {
      this.ticksLeft = SILENCE_TICKS;
      for (const item of this.read(current, new Uint8Array(data))) this.listener.received(item);
    };
    // A close always follows.
    socket.onerror = (): void => {};
    socket.onclose = ({ code, reason }): void => {
      if (code === CLOSE.tooBig) this.lose("The host dropped this page: it sent too big a message.");
      else this.lose(code === CLOSE.refused ? reason : undefined);
    };
  }

  private read({ ticks, chunks }: SocketState, message: Uint8Array): (Tick | ControlMessage)[] {
    const [kind] = message;
    if (kind === KIND.ticks) return ticks.decode(message);
    if (kind === KIND.forgetMods) this.mods.clear();
    else chunks.push(message.subarray(1));
    if (kind !== KIND.mod && kind !== KIND.message) return [];
    const bytes = gunzipSync(concat(chunks.splice(0)));
    if (kind === KIND.message) return [decodeControl(bytes, this.findMod)];
    // Filed under the digest of what arrived, so a letter can only ever mean exactly these bytes.
    this.mods.set(digest(bytes), JSON.parse(strFromU8(bytes)));
    return [];
  }

  private readonly findMod = (wanted: string): CompiledMod => {
    const mod = this.mods.get(wanted);
    if (!mod) throw new ProtocolError("The host named a mod that it has not sent.");
    return mod;
  };

  private lose(refusal: string | undefined): void {
    this.close();
    if (refusal === undefined) this.ticksLeft = REDIAL_TICKS;
    this.listener.lost(refusal);
  }

  /** It does not dial again. */
  close(): void {
    const socket = this.current?.socket;
    this.current = undefined;
    this.ticksLeft = Number.POSITIVE_INFINITY;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** Returns whether there was a connection to send it on. */
  request(request: GuestRequest | ModSetting): boolean {
    if (this.current?.isOpen) this.current.socket.send(JSON.stringify(request));
    return this.current?.isOpen === true;
  }

  sendInput(frame: InputFrame): void {
    const { current } = this;
    if (current?.isOpen && current.unsent.push(frame) === TICKS_PER_MESSAGE) this.flush(current);
  }

  private flush(current: SocketState): void {
    current.socket.send(current.input.encode(current.unsent.splice(0)));
    current.quietTicks = 0;
  }
}
