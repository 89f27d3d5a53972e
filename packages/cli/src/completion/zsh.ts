import { shellWord } from '@unmoor/library/text';
import type { Command } from '../command.js';
import { flagsOfCommand, offerFor, spellingsOf } from './values.js';

/** Works under `eval`, and as the file `_unmoor` in a directory of `$fpath`. */
export function zshScript(commands: readonly Command[]): string {
  return `#compdef unmoor
# Completion for unmoor in zsh. Made by \`unmoor completion zsh\`.
_unmoor() {
  local -a commands=(
${commands.map(({ name, summary }) => `    ${shellWord(`${name}:${summary}`)}`).join('\n')}
  )
  if ((CURRENT == 2)); then
    _describe command commands || compadd -- --help --version
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${commands.map(branchFor).join('\n')}
  esac
}

if [[ $funcstack[1] == _unmoor ]]; then _unmoor "$@"; else compdef _unmoor unmoor; fi
`;
}

function branchFor(command: Command): string {
  const specs = flagsOfCommand(command).flatMap(([name, flag]) => {
    const help = `[${flag.help.replace(/[\\[\]]/g, '\\$&')}]`;
    const rest = flag.value ? `=${help}${valueSpec(flag.value)}` : help;
    return spellingsOf(name, flag).map((spelling) => `${flag.repeats ? '*' : ''}${spelling}${rest}`);
  });
  const syntax = command.argument?.syntax;
  if (syntax) specs.push(`${syntax.includes('...') ? '*' : '1'}${valueSpec(syntax)}`);
  const call = ['_arguments -S', ...specs.map(shellWord)].join(' \\\n        ');
  return `    ${command.name})\n      ${call}\n      ;;`;
}

function valueSpec(syntax: string): string {
  const offer = offerFor(syntax);
  if (typeof offer === 'string') return `:${syntax}:_${offer}`;
  return `:${syntax}:${offer.length > 0 ? `(${offer.join(' ')})` : ' '}`;
}
