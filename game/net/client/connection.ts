/** A guest's connection. It turns bytes into ticks and letters, and dials again whenever the line goes dead. */
import { gunzipSync, strFromU8 } from "fflate";
import { concat } from "../../../runtime/common/bytes.ts";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import { digest } from "../../../runtime/packs/format.ts";
import { RULES_FINGERPRINT, TICKS_PER_SECOND } from "../../sim/rules.ts";
import { decodeLetter } from "../control-codec.ts";
import type { Row } from "../input-frame.ts";
import {
  CLOSE,
  type GuestRequest,
  type Hello,
  type HostRequest,
  type Letter,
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

export interface LinkListener {
  /** The hello has been sent. All counting of rows starts afresh. */
  opened(): void;
  received(item: Tick | Letter): void;
  /** @param refusal The host's reason, if there is no use in trying again. */
  lost(refusal: string | undefined): void;
}

/** The host speaks 25 times a second, and TCP can take far longer than this to find its way back. */
const SILENCE_TICKS = 2.5 * TICKS_PER_SECOND;
const REDIAL_TICKS = 0.5 * TICKS_PER_SECOND;
const TICKS_BETWEEN_SIGNS_OF_LIFE = TICKS_PER_SECOND;

class Connection {
  readonly socket: WebSocket;
  readonly input = new InputCodec();
  readonly ticks = new TickCodec();
  readonly pieces: Uint8Array[] = [];
  readonly unsent: Row[] = [];
  isOpen = false;
  quietTicks = 0;

  constructor(socket: WebSocket) {
    this.socket = socket;
  }
}

export class Link {
  private readonly invitation: Invitation;
  private readonly listener: LinkListener;
  /** By digest. They outlast a connection, so that coming back does not fetch them again. */
  private readonly mods = new Map<string, CompiledMod>();
  private connection: Connection | undefined;
  /** Until it gives up on this connection, or with none, dials. */
  private ticksLeft = 0;

  constructor(invitation: Invitation, listener: LinkListener) {
    this.invitation = invitation;
    this.listener = listener;
  }

  tick(): void {
    const { connection } = this;
    if (--this.ticksLeft <= 0) {
      if (connection) this.lose(undefined);
      else this.dial();
    } else if (connection?.isOpen && ++connection.quietTicks >= TICKS_BETWEEN_SIGNS_OF_LIFE) this.flush(connection);
  }

  private dial(): void {
    const { dial, ...credentials } = this.invitation;
    const connection = new Connection(dial());
    const { socket } = connection;
    this.connection = connection;
    this.ticksLeft = SILENCE_TICKS;
    socket.binaryType = "arraybuffer";
    socket.onopen = (): void => {
      if (this.mods.size > MAX_KEPT_MODS) this.mods.clear();
      const hello: Hello = {
        protocol: PROTOCOL,
        rules: RULES_FINGERPRINT,
        ...credentials,
        mods: [...this.mods.keys()],
      };
      socket.send(JSON.stringify(hello));
      connection.isOpen = true;
      this.ticksLeft = SILENCE_TICKS;
      this.listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>): void => {
      this.ticksLeft = SILENCE_TICKS;
      for (const item of this.read(connection, new Uint8Array(data))) this.listener.received(item);
    };
    // A close always follows.
    socket.onerror = (): void => {};
    socket.onclose = ({ code, reason }): void => {
      if (code === CLOSE.tooBig) this.lose("The host dropped this page: it sent too big a message.");
      else this.lose(code === CLOSE.refused ? reason : undefined);
    };
  }

  private read({ ticks, pieces }: Connection, message: Uint8Array): (Tick | Letter)[] {
    const [kind] = message;
    if (kind === KIND.ticks) return ticks.decode(message);
    if (kind === KIND.forgetMods) this.mods.clear();
    else pieces.push(message.subarray(1));
    if (kind !== KIND.mod && kind !== KIND.letter) return [];
    const bytes = gunzipSync(concat(pieces.splice(0)));
    if (kind === KIND.letter) return [decodeLetter(bytes, this.findMod)];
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
    const socket = this.connection?.socket;
    this.connection = undefined;
    this.ticksLeft = Number.POSITIVE_INFINITY;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** Returns whether there was a connection to send it on. */
  request(request: GuestRequest | HostRequest): boolean {
    if (this.connection?.isOpen) this.connection.socket.send(JSON.stringify(request));
    return this.connection?.isOpen === true;
  }

  sendRow(row: Row): void {
    const { connection } = this;
    if (connection?.isOpen && connection.unsent.push(row) === TICKS_PER_MESSAGE) this.flush(connection);
  }

  private flush(connection: Connection): void {
    connection.socket.send(connection.input.encode(connection.unsent.splice(0)));
    connection.quietTicks = 0;
  }
}
