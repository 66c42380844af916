// Starts, restarts and talks to the language server.
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from "vscode-languageclient/node";
import { IR_DOCUMENTS } from "./documents";
import { messageOf, SETUP_ACTIONS, showFailure } from "./errors";
import type { Installer } from "./install";
import { locateServer, versionOf, workingDirectory } from "./locate";
import type { Requests } from "./protocol";

export class Server {
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  /** Each start and stop waits for the one before it, so there are never two servers. */
  private client = Promise.resolve<LanguageClient | undefined>(undefined);

  constructor(
    private readonly installer: Installer,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  restart(): void {
    this.client = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => {
        showFailure(messageOf(error), SETUP_ACTIONS);
        return undefined;
      });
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

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"]> {
    const client = await this.client;
    if (!client?.isRunning()) throw new Error('The irlens server is not running. Run "irlens: Restart Server".');
    return client.sendRequest(method, params);
  }

  private async start(): Promise<LanguageClient | undefined> {
    const command = await locateServer(this.installer.environment);
    if (!command) {
      void this.installer.offer().then((installed) => {
        if (installed) this.restart();
      });
      return undefined;
    }
    this.log.info(`Starting ${command}`);
    this.log.info(await versionOf(command));
    const client = this.createClient(command);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.started.fire();
    });
    await client.start().catch((error: unknown) => {
      throw new Error(`${command} did not start: ${messageOf(error)}. See the log, or set irlens.path.`);
    });
    return client;
  }

  private createClient(command: string): LanguageClient {
    return new LanguageClient(
      "irlens",
      { command, args: ["serve"], transport: TransportKind.stdio, options: { cwd: workingDirectory() } },
      {
        documentSelector: IR_DOCUMENTS,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => vscode.workspace.getConfiguration().get("irlens"),
      },
    );
  }
}
