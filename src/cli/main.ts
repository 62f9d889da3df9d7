#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { Refusal } from '../core/refusal';
import { addAlpacaCommand } from './alpaca';
import { addAttackCommand } from './attack';
import { addBenchmarkCommand } from './benchmark';
import { addClassroomCommand } from './classroom';
import { addCheckCommands } from './check';
import { addExportCommand } from './export';
import { addInspectCommand } from './inspect';
import { addJudgeCommand } from './judge';
import { addModelCommands } from './models';
import { addMonitorCommand } from './monitor';
import { watchOutput } from './output';
import { addRewardServerCommand } from './reward-server';
import { addReplayCommand } from './replay';
import { addRunCommand } from './run';
import { addServeCommand } from './serve';

const program = new Command('rubric-lab').description(description).version(version).exitOverride();
addServeCommand(program);
addRunCommand(program);
addInspectCommand(program);
addCheckCommands(program);
addAttackCommand(program);
addMonitorCommand(program);
addExportCommand(program);
addRewardServerCommand(program);
addAlpacaCommand(program);
addReplayCommand(program);
addClassroomCommand(program);
addBenchmarkCommand(program);
addJudgeCommand(program);
addModelCommands(program);

const outputFailed = watchOutput();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof Refusal) {
    console.error(error.message);
    process.exitCode = 2;
  } else throw error;
}
// Dawn keeps the event loop alive, so leave once the output has drained.
if (process.stdout.writableLength > 0) await new Promise((drained) => process.stdout.write('', drained));
setImmediate(() => process.exit(outputFailed() ? 2 : process.exitCode));
