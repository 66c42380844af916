// Starts, restarts and talks to the language server.
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from "vscode-languageclient/node";
import { IR_DOCUMENTS } from "./documents";
import { type Actions, messageOf, SETUP_ACTIONS, showFailure } from "./errors";
import type { Installer } from "./install";
import { foundServers, namedServer, versionOf, workingDirectory } from "./locate";
import type { Requests } from "./protocol";

/** Why there is no server. A click on the status item takes the first cure. */
export interface Trouble {
  brief: string;
  message: string;
  cures: Actions;
  isPassing?: boolean;
}

const INSTALL: Actions = { Install: ["irlens.install"], ...SETUP_ACTIONS };
const RESTART: Actions = { Restart: ["irlens.restart"], ...SETUP_ACTIONS };

export class Server {
  trouble?: Trouble;
  isStarted = false;
  private isNeeded = false; // by the user, who is then told of a failure
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly buildChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeBuild = this.buildChanged.event;
  private readonly troubleChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeTrouble = this.troubleChanged.event;
  /** Each start and stop waits for the one before it, so there are never two servers. */
  private client = Promise.resolve<LanguageClient | undefined>(undefined);
  private installing?: Promise<void>;

  constructor(
    private readonly installer: Installer,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The user has opened IR, or given a command. */
  need(): void {
    if (this.isNeeded) return;
    this.isNeeded = true;
    if (!this.isStarted || (this.trouble && !this.trouble.isPassing)) this.restart();
  }

  restart(): void {
    this.isStarted = true;
    if (this.installing) return; // which ends with a start
    this.client = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => {
        this.report({ brief: "did not start", message: messageOf(error), cures: SETUP_ACTIONS });
        return undefined;
      });
  }

  /** A second call joins the first. */
  install(): Promise<void> {
    const work = async () => {
      await this.stop();
      this.report({ brief: "installing", message: "pip is installing the server.", cures: {}, isPassing: true });
      const failure = await this.installer.install().then(() => undefined, messageOf);
      this.installing = undefined;
      if (failure === undefined) this.restart();
      else {
        const cures: Actions = { Retry: ["irlens.install"], ...SETUP_ACTIONS };
        this.report({ brief: "not installed", message: `irlens was not installed. ${failure}`, cures });
      }
    };
    this.isNeeded = this.isStarted = true;
    return (this.installing ??= work());
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning()) return;
    await client.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error)); // a server that hangs is killed, which is all that was wanted
    });
  }

  /** Has the server ask for its settings again. */
  async reconfigure(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) await client.sendNotification("workspace/didChangeConfiguration", { settings: null });
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"]> {
    this.need();
    return this.requestQuietly(method, params, token);
  }

  async requestQuietly<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"]> {
    if (!this.isStarted) this.restart();
    const client = await this.client;
    if (!client?.isRunning()) throw new Error(this.trouble?.message ?? "The irlens server is not running.");
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params); // else an array is sent
  }

  private report(trouble: Trouble | undefined): void {
    this.trouble = trouble;
    this.troubleChanged.fire();
    if (trouble && !trouble.isPassing && this.isNeeded) showFailure(trouble.message, trouble.cures);
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.report({ brief: "starting", message: "The server is starting.", cures: {}, isPassing: true });
    const command = await this.workingProgram();
    if (!command) return undefined;
    const client = this.createClient(command);
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      this.report(undefined);
      this.started.fire();
    });
    client.onNotification("irlens/buildChanged", () => {
      this.buildChanged.fire();
    });
    await client.start().catch((error: unknown) => {
      throw new Error(`${command} did not start: ${messageOf(error)}. See the log, or set irlens.path.`);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Stopped || this.trouble) return;
      // No notification: the client starts it again a few times, and says so itself when it gives up.
      this.trouble = { brief: "stopped", message: "The server has stopped. Click to start it.", cures: RESTART };
      this.troubleChanged.fire();
    });
    return client;
  }

  /** A broken program that the setting names is the only one tried. Any other gives way to the next. */
  private async workingProgram(): Promise<string | undefined> {
    const named = await namedServer();
    let broken: string | undefined;
    for (const program of named ? [named] : await foundServers(await this.installer.environment())) {
      try {
        this.log.info(`Starting ${program}`);
        this.log.info(await versionOf(program));
        return program;
      } catch (error) {
        if (named) throw new Error(`${messageOf(error)}. Install irlens again, or correct irlens.path.`, { cause: error });
        this.log.warn((broken = messageOf(error)));
      }
    }
    const offer = "Install it into an environment of its own? pip will download its dependencies.";
    if (this.isNeeded && (await this.installer.isOutdated())) void this.install();
    else if (broken) this.report({ brief: "server is broken", message: `${broken}. ${offer}`, cures: INSTALL });
    else this.report({ brief: "not installed", message: `The irlens server was not found. ${offer}`, cures: INSTALL });
    return undefined;
  }

  private createClient(command: string): LanguageClient {
    const client = new LanguageClient(
      "irlens",
      { command, args: ["serve"], transport: TransportKind.stdio, options: { cwd: workingDirectory() } },
      {
        documentSelector: IR_DOCUMENTS,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => vscode.workspace.getConfiguration().get("irlens"),
      },
    );
    client.registerFeature({
      fillClientCapabilities: (capabilities) => (capabilities.experimental = { irlensBuildChanged: true }),
      initialize: () => undefined,
      clear: () => undefined,
      getState: () => ({ kind: "static" }),
    });
    return client;
  }
}
